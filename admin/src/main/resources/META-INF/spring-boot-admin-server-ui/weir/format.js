// Numbers and names as people read them. A number that is not known is a dash.

const whole = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const tenths = new Intl.NumberFormat('en', {maximumFractionDigits: 1});
const precise = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});

const orDash = format => value => (value === undefined ? '–' : format(value));

export const count = orDash(whole.format);

export const rate = orDash(value => (value < 100 ? tenths : whole).format(value));

export const percent = share => `${whole.format(share * 100)}%`;

export const duration = orDash(ms => {
  if (ms < 1) return `${precise.format(ms * 1000)} µs`;
  return ms < 1000 ? `${precise.format(ms)} ms` : `${precise.format(ms / 1000)} s`;
});

export const time = instant => new Date(instant).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'medium'});

export const instances = number => (number === 1 ? '1 instance' : `${number} instances`);

/** coreSize as core-size. */
export const yamlKey = name => name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`);

/** As in "max-size 12, keep-alive 2m". Task names stay as they are. */
export const listed = settings => Object.entries(settings).map(([key, value]) => `${key.replace(/\w+$/, yamlKey)} ${value}`).join(', ');
