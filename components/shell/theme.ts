const YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset.theme = (dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  document.cookie = `theme=${dataset.theme}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
}
