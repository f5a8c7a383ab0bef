/** The lines with which the collect script frames its output. */
export const MARKS = {
  start: '### quorate collect at',
  command: '### run:',
  exit: '### exit:',
  skipped: '### skipped:',
  end: '### quorate collect ends',
} as const;
