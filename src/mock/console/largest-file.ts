/** The largest file that the console takes or gives. Its controls speak JSON, and so hold a whole file in memory. */
export const LARGEST_FILE = 32 * 1024 * 1024
