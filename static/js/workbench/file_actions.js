// Create, rename, delete and upload.
import { saveAll } from "./autosave.js";
import { ask, askForPath, toast } from "./dialogs.js";
import { h } from "./dom.js";
import { call, downloadAddress, settings } from "./server.js";
import { emit } from "./signals.js";
import { format, size } from "./words.js";

const inside = (folder, name = "") => (folder ? `${folder}/${name}` : name);

export async function newFile(folder) {
  let made;
  const act = (path) => call("PUT", "file", { path: (made = path), text: "", base: null });
  if (!(await askForPath({ title: gettext("New file"), action: gettext("Create"), value: inside(folder), act }))) return;
  emit("files-changed");
  emit("open", { path: made });
}

export function newFolder(folder) {
  async function act(path) {
    await call("POST", "folder", { path });
    emit("reveal", path);
    emit("files-changed");
  }
  askForPath({ title: gettext("New folder"), action: gettext("Create"), value: inside(folder), act });
}

export function rename({ path }) {
  async function act(to) {
    if (to === path) return;
    await saveAll();
    await call("PATCH", "file", { path, to });
    emit("renamed", { path, to });
    emit("files-changed");
  }
  askForPath({ title: gettext("Rename or move"), action: gettext("Rename"), value: path, act });
}

export function remove({ path, kind }) {
  const warning = kind === "folder" ? `${gettext("Everything in it is deleted too.")} ` : "";
  ask({
    title: format(gettext("Delete %(path)s?"), { path }),
    body: h("p", {}, warning, gettext("The customer's own files can be brought back under Changes.")),
    action: gettext("Delete"),
    danger: true,
    async act() {
      await saveAll();
      await call("DELETE", "file", { path });
      emit("deleted", path);
      emit("files-changed");
    },
  });
}

export const download = ({ path }) => h("a", { href: downloadAddress(path), download: true }).click();

export async function upload(folder, files) {
  for (const file of files) {
    const path = inside(folder, file.name);
    const send = async (replace) => {
      const form = new FormData();
      for (const [name, value] of Object.entries({ path, file, replace })) form.set(name, value);
      await call("POST", "upload", form);
      emit("reveal", path);
      emit("files-changed");
    };
    if (file.size > settings.uploadBytes) {
      const sizes = { name: file.name, size: size(file.size), limit: size(settings.uploadBytes) };
      toast(format(gettext("%(name)s has %(size)s. An upload may have %(limit)s."), sizes));
      continue;
    }
    await send(false).catch((error) => {
      if (error.status !== 409) return toast(`${file.name}: ${error.message}`);
      const title = format(gettext("Replace %(path)s?"), { path });
      return ask({ title, body: h("p", {}, error.message), action: gettext("Replace"), danger: true, act: () => send(true) });
    });
  }
}
