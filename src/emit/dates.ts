/** As a contract writes it: midnight UTC is the date alone. */
export const showDate = (time: number): string =>
  new Date(time).toISOString().replace(/(T00:00:00)?\.000Z$/, (_, midnight) => (midnight ? '' : 'Z'))
