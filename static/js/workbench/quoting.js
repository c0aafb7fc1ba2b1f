// Evidence for a message. The routers read lines that start with "> " as quoted, not asked.
import { toast } from "./dialogs.js";
import { settings } from "./server.js";
import { emit } from "./signals.js";
import { count, format } from "./words.js";

/** ``lines`` is a range such as "12-14", if it is known. */
export function quote(source, text, lines = "") {
  if (!text.trim()) return toast(gettext("Select something to quote first."));
  // Not translated: the staff read the case's language, not the page's.
  const where = lines ? `, ${/\D/.test(lines) ? "lines" : "line"} ${lines}` : "";
  const quoted = `From ${source}${where}:\n${text.trim().replace(/^/gm, "> ")}\n`;
  if (quoted.length < settings.messageCharacters) return emit("quote", quoted);
  const limit = count(settings.messageCharacters);
  toast(format(gettext("That is more than a message can hold (%(limit)s characters). Quote fewer lines."), { limit }));
}
