const COUNT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const NUMBER = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Like 18.4M. */
export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** To three digits. */
export function formatNumber(value: number): string {
  return NUMBER.format(value);
}
