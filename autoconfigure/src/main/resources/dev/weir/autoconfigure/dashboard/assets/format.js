// Numbers and names as people read them.

const whole = new Intl.NumberFormat('en');
const short = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
const precise = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});
const tenths = new Intl.NumberFormat('en', {maximumFractionDigits: 1});
const timeOfDay = new Intl.DateTimeFormat('en-GB', {timeStyle: 'medium'});
const dayAndTime = new Intl.DateTimeFormat('en-GB', {dateStyle: 'medium', timeStyle: 'medium'});

export const count = value => (value < 100_000 ? whole : short).format(value);

export const rate = value => `${(value < 10 ? tenths : short).format(value)}/s`;

export function duration(ms) {
  if (ms === 0) return '0';
  if (ms < 1) return `${precise.format(ms * 1000)} µs`;
  if (ms < 1000) return `${precise.format(ms)} ms`;
  return ms < 120_000 ? `${precise.format(ms / 1000)} s` : `${precise.format(ms / 60_000)} min`;
}

export function time(instant) {
  const date = new Date(instant);
  return (date.toDateString() === new Date().toDateString() ? timeOfDay : dayAndTime).format(date);
}

/** coreSize as core-size. */
export const yamlKey = name => name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`);

export const words = name => yamlKey(name).replaceAll('-', ' ');

/** What tells a running task from others of its name: its `serial` key and its MDC values. Empty if it has neither. */
export const taskValues = ({serialKey, mdc = {}}) => [
  ...(serialKey == null ? [] : [`serial key ${serialKey}`]),
  ...Object.entries(mdc).map(([key, value]) => `${key}=${value}`),
].join(', ');

/** As in "max-size 12, keep-alive 2m". Task names stay as they are. */
export const listed = settings => Object.entries(settings)
  .map(([key, value]) => `${key.replace(/\w+$/, yamlKey)} ${value === '' ? '(empty)' : value}`)
  .join(', ');

/** The settings that differ, as in "max-size 2 → 12, keep-alive 60s → 2m"; empty if none does. */
export const differences = (before, after, keys = Object.keys(after)) => keys
  .filter(key => after[key] !== before[key])
  .map(key => `${yamlKey(key)} ${before[key]} → ${after[key]}`)
  .join(', ');
