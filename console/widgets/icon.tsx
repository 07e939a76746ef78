import type { VNode } from 'preact'

const PATHS = {
  contract: 'M4 2h5l3 3v9H4zM6.5 8h3M6.5 11h3',
  states:
    'M1.5 4a2 2 0 1 0 4 0 2 2 0 1 0-4 0M10.5 12a2 2 0 1 0 4 0 2 2 0 1 0-4 0M5.5 4h5a2 2 0 0 1 0 4h-5a2 2 0 0 0 0 4h5',
  records: 'M2 3h12v10H2zM2 6.5h12M6 6.5V13',
  endpoints: 'M14 2 2 7l5 2 2 5zM7 9l3-3',
  requests: 'M1.5 8h3l2-5 3 10 2-5h3',
  events: 'M9 1.5 3 9h4.5L7 14.5 13 7H8.5z',
  controls: 'M2 5h6M12 5h2M2 11h2M8 11h6M8 5a2 2 0 1 0 4 0 2 2 0 1 0-4 0M4 11a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
  clock: 'M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8M8 5v3l2 1.5',
  theme: 'M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8M8 2v12M8 5.5h5.3M8 8h6M8 10.5h5.3',
  close: 'M4 4l8 8M12 4l-8 8',
}

export type IconName = keyof typeof PATHS

export const Icon = ({ name }: { name: IconName }): VNode => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
