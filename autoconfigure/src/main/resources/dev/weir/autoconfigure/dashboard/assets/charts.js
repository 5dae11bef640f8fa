// The selected pool's last two minutes. A legend shows the values under the pointer, or else the latest.

/* global uPlot */

import {byId, el, show} from './dom.js';
import {count, duration, rate, time} from './format.js';
import {WINDOW_SECONDS} from './history.js';
import {isWeirs} from './overview.js';

const HEIGHT = 150;
const LEAST_COUNT = 4;
const WHOLE_STEPS = Array.from({length: 8}, (_, power) => [1, 2, 5].map(step => step * 10 ** power)).flat();

const percentiles = of => [
  {label: 'p50', colour: 'main', value: sample => sample[of].p50, filled: true},
  {label: 'p90', colour: 'second', value: sample => sample[of].p90},
  {label: 'p99', colour: 'third', value: sample => sample[of].p99},
];

const CHARTS = [
  {id: 'outcomes', title: 'Outcomes', format: rate, applies: pool => Object.keys(pool.tasks).length > 0, series: [
    {label: 'done', colour: 'main', value: sample => sample.succeeded, filled: true},
    {label: 'refused', colour: 'warn', value: sample => sample.refused, rare: true},
    {label: 'failed', colour: 'bad', value: sample => sample.failed, rare: true},
    {label: 'cancelled', colour: 'limit', value: sample => sample.cancelled, rare: true},
  ]},
  {id: 'threads', title: 'Threads', format: count, steps: WHOLE_STEPS, series: [
    {label: 'busy', colour: 'main', value: sample => sample.active, filled: true},
    {label: 'alive', colour: 'second', value: sample => sample.threads},
    {label: 'limit', colour: 'third', value: sample => sample.limit},
    // An adaptive pool's maximum may be so far above its limit that it would flatten the other lines.
    {label: 'max', colour: 'limit', value: sample => sample.maxSize, dashed: true, offScale: pool => pool.settings.adaptive},
  ]},
  {id: 'queue', title: 'Queue', format: count, steps: WHOLE_STEPS, series: [
    {label: 'queued', colour: 'main', value: sample => sample.queued, filled: true},
    {label: 'capacity', colour: 'limit', value: sample => sample.capacity, dashed: true, offScale: () => true},
  ]},
  {id: 'wait', title: 'Wait', format: duration, applies: isWeirs, series: percentiles('wait')},
  {id: 'run', title: 'Run', format: duration, applies: isWeirs, series: percentiles('run')},
];

const charts = CHARTS.map(chart);

export function showCharts(pool, samples) {
  charts.forEach(update => update(pool, samples));
}

function chart({id, title, format, steps, series, applies = () => true}) {
  const backToFront = [...series].reverse();
  const legend = el('div.legend');
  const canvas = el('div.plot');
  const frame = el('section', {id: `chart-${id}`}, el('header', el('h2', title), legend), canvas);
  byId('charts').append(frame);

  const showLegend = ({cursor, data}) => show(legend, series.map(({label, colour}, i) => {
    const values = data[series.length - i] ?? [];
    const value = values[cursor.idx ?? values.length - 1];
    return value != null && el(`span.key.${colour}`, `${label} `, el('b', format(value)));
  }));
  const axis = {stroke: () => css('faint'), font: `11px ${css('font')}`, ticks: {show: false}};
  const plot = new uPlot({
    width: 0,
    height: HEIGHT,
    padding: [8, 4, 0, 0],
    legend: {show: false},
    cursor: {y: false, drag: {x: false}, points: {show: false}, sync: {key: 'pool'}},
    scales: {
      x: {range: ({data: [times]}) => span(times)},
      y: {range: (_, least, most) => [0, Math.max(most || 1, steps ? LEAST_COUNT : 0) * 1.08]},
    },
    axes: [
      {...axis, grid: {show: false}, size: 24, space: 90, values: timeLabels},
      {...axis, grid: {stroke: () => css('line'), width: 1}, size: 54, space: 28, incrs: steps,
        values: (_, ticks) => ticks.map(format)},
    ],
    series: [{}, ...backToFront.map(({colour, filled, dashed}) => ({
      stroke: () => css(colour),
      fill: filled ? () => `${css(colour)}1f` : undefined,
      dash: dashed ? [4, 4] : undefined,
      width: filled ? 1.75 : 1.25,
      points: {show: false},
    }))],
    hooks: {setCursor: [showLegend], setData: [showLegend]},
  }, [[], ...series.map(() => [])], canvas);
  new ResizeObserver(() => plot.setSize({width: canvas.clientWidth, height: HEIGHT})).observe(canvas);

  return (pool, samples) => {
    frame.hidden = !applies(pool);
    backToFront.forEach(({offScale}, i) => {
      plot.series[i + 1].auto = !offScale?.(pool);
    });
    // What is rare gets no line until it happens, so that a healthy pool shows no warning colour.
    const column = ({value, rare}) => samples.map(rare && !samples.some(value) ? () => null : sample => value(sample) ?? null);
    plot.setData([samples.map(sample => sample.at), ...backToFront.map(column)]);
  };
}

/** Half a minute at first, so that a new page is not nearly blank, and widening to the whole window. */
function span(times) {
  const end = times.at(-1) ?? Date.now() / 1000;
  return [end - Math.min(Math.max(end - (times[0] ?? end), 30), WINDOW_SECONDS), end];
}

/** A label at the very end would be cut off. */
function timeLabels(plot, ticks) {
  const room = tick => plot.valToPos(plot.scales.x.max, 'x') - plot.valToPos(tick, 'x');
  return ticks.map(tick => (room(tick) < 22 ? '' : time(tick * 1000)));
}

function css(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
