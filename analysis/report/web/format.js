// Figures in words, by the measures of analysis/measure.h. Nothing on this page works a figure out.

const withCommas = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 }).format;
const toFourDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 }).format;

function formatDuration(seconds) {
  if (seconds < 1) return seconds ? `${Math.round(seconds * 1000)}ms` : "0s";
  if (seconds < 59.95) return `${+seconds.toFixed(1)}s`;
  const units = [
    [1, "s"],
    [60, "m"],
    [3600, "h"],
    [86400, "d"],
  ];
  const large = units.findLastIndex(([size]) => Math.round(seconds) >= size);
  const [[small, smallName], [size, name]] = units.slice(large - 1);
  const rounded = Math.round(seconds / small) * small;
  return Math.floor(rounded / size) + name + (rounded % size ? (rounded % size) / small + smallName : "");
}

function formatSize(mib) {
  const power = Math.min(Math.floor(Math.log2(Math.max(mib, 1)) / 10), 3);
  return `${toFourDigits(mib / 1024 ** power)} ${["MiB", "GiB", "TiB", "PiB"][power]}`;
}

const FORMATS = {
  seconds: formatDuration,
  count: withCommas,
  fraction: (value) => `${(100 * value).toFixed(1)}%`,
  ratio: (value) => value.toFixed(2),
  money: (value) => value.toFixed(2),
  core_seconds: (value) => (value < 3600 ? `${withCommas(value)} core-s` : `${toFourDigits(value / 3600)} core-h`),
  mib: formatSize,
  amount: (value) => (value < 1000 ? toFourDigits(+value.toFixed(3)) : withCommas(value)),
};

function format(value, measure) {
  if (typeof value === "string") return value;
  if (value === null || value === undefined || Number.isNaN(value)) return "-";
  return value < 0 ? `-${FORMATS[measure](-value)}` : FORMATS[measure](value);
}

// A dated time comes as the wall clock's reading, so it is shown as if it were UTC.
function formatTime(seconds, dated) {
  const text = new Date(seconds * 1000).toISOString();
  if (dated) return text.slice(0, 19).replace("T", " ");
  if (seconds >= 4 * 86400) return `${Math.floor(seconds / 86400)}d ${text.slice(11, 19)}`;
  return String(Math.floor(seconds / 3600)).padStart(2, "0") + text.slice(13, 19);
}
