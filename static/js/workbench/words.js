// Numbers and names as people read them.
const language = document.documentElement.lang;

export const format = (text, values) => interpolate(text, values, true);
export const count = (number) => number.toLocaleString(language);
// In the score's own unit, in which the reference solution has 100.
export function cost(amount) {
  const points = +(amount * 100).toFixed(2);
  return format(ngettext("%(points)s point", "%(points)s points", points), { points: count(points) });
}
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const isWithin = (path, folder) => path === folder || path.startsWith(`${folder}/`);

export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${count(+(bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export function iconFor(path) {
  if (/\.(csv|tsv|db|sqlite3?)$/i.test(path)) return "table";
  if (/\.(py|sql|json|jsonl|toml|ini|ya?ml|sh)$/i.test(path)) return "code";
  return /\.(md|txt|log|eml)$/i.test(path) ? "text" : "file";
}
