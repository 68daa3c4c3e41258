// What the user has stated about a table in the upload dialog. The server suggests the rest.
const READ_OPTIONS = ["sheet", "separator", "decimal", "header", "skip_rows", "encoding", "missing_markers"];

const without = (names, name) => (names ?? []).filter((other) => other !== name);

/** What is stated after a change to one control. `shown` is all that the preview shows, stated or suggested. */
export function withEdit(stated, control, shown) {
  const { name, checked } = control;
  const value = JSON.parse(control.value);
  // In another encoding the columns have other names, which the server finds from the options `before`.
  const before = name === "encoding" && { before: stated.options };
  if (READ_OPTIONS.includes(name)) return { ...before, ...stated, options: { ...stated.options, [name]: value } };
  const choices = { ...stated.choices };
  if (name === "start") {
    if (!choices.label) for (const role of ["label", "targets"]) delete choices[role];
    return { ...stated, start: value, choices };
  }
  if (name === "log") return { ...stated, choices: { ...choices, log: value } };
  if (name === "targets") {
    choices.targets = [...control.form.querySelectorAll("[name=targets]:checked")].map((box) => JSON.parse(box.value));
    return { ...stated, choices };
  }
  // A column has one role.
  const wasDropped = choices.drop?.includes(value);
  const wasKept = choices.keep?.includes(value);
  Object.assign(choices, { keep: without(choices.keep, value), drop: without(choices.drop, value) });
  if (name === "column") {
    if (checked && !wasDropped) choices.keep.push(value);
    if (!checked && !wasKept) choices.drop.push(value);
  } else {
    for (const role of ["label", "time", "group"]) if (value && shown.choices[role] === value) choices[role] = null;
    choices[name] = value;
    if (name === "label") delete choices.targets;
  }
  return { ...stated, start: shown.start, choices };
}
