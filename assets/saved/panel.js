// The words of a saved page that depend on what a visitor chooses: a problem's card, a selection, and search results.
(() => {
  const { saved, unescaped } = occdash;
  const NEAREST_SHOWN = 6;
  const SELECTED_SHOWN = 30;
  const RESULTS_SHOWN = 7;

  /** `kind` is a tag with any classes, such as "p.hint". A string among the children is only ever text. */
  function make(kind, ...children) {
    const [tag, ...classes] = kind.split(".");
    const element = Object.assign(document.createElement(tag), { className: classes.join(" ") });
    element.append(...children.flat().filter(Boolean));
    return element;
  }
  const having = (element, attributes) => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const sets = (changes, button) => having(button, { "data-set": JSON.stringify(changes) });
  const fromMarkup = (tag, innerHTML) => Object.assign(make(tag), { innerHTML }); // which the server escaped
  const section = (title, hint, ...parts) => make("section.section", make("h3", title), hint && make("p.hint", hint), ...parts);
  const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

  function heading(title, about) {
    const close = having(sets({ select: [] }, make("button.button.quiet.icon-only.icon-close")), { "aria-label": "Close" });
    return make("div", make("div.title-row", make("h2", title), close), make("p.hint", about));
  }

  function likeness({ portrait, name }) {
    if (!portrait) return make("div.portrait.none", "No portrait");
    return having(make("canvas.portrait"), { "data-portrait": portrait, role: "img", "aria-label": `Portrait of ${unescaped(name)}` });
  }

  /** Each of `captions` is an id, and the words below its name. */
  function strip({ cards }, captions) {
    const tile = ([id, words]) => make("button.tile", likeness(cards[id]), make("span", unescaped(cards[id].name)), make("small", words));
    return make("ol.strip", captions.map((caption) => make("li", sets({ select: [caption[0]], panel: "details" }, tile(caption)))));
  }

  function details(data, card) {
    const key = (kind) => having(make("span.key", `${kind}s`), { style: `--swatch: var(--${kind})` });
    const caption = make("figcaption", make("div.keys", key("target"), key("outlier")), card.caveat && make("p.caveat", card.caveat));
    const figures = Object.entries(card.figures).map(([label, value]) => make("div", make("dt", label), fromMarkup("dd", value)));
    const [region, regionName, though] = card.region ?? [];
    const best = card.best.map(([name, auc]) => {
      const bar = having(make("span.track.bar"), { style: `--value: ${100 * auc}%` });
      return having(sets({ colour: `auc:${name}` }, make("button.rank", make("span", name), bar, make("span", auc.toFixed(3)))), { "aria-pressed": false });
    });
    const nearest = card.nearest.map(([row, distance]) => [data.ids[row], `AUC ${data.cards[data.ids[row]].auc?.toFixed(2) ?? "–"} · G ${distance.toFixed(3)}`]);
    const rest = nearest.slice(NEAREST_SHOWN);
    return [
      heading(unescaped(card.name), card.about),
      card.portrait && make("figure.sitter", likeness(card), caption),
      make("p.lead", card.told),
      make("dl.facts", figures),
      region && make("p", "It lies in the region ", sets({ region, select: [] }, make("button.link", regionName)), `${though}.`),
      best.length && section("Best detectors", "By AUC. Choose one to colour the map by it.", make("div.ranking", best)),
      section(
        "Nearest problems",
        "With their mean AUC, and the true distance G.",
        card.fold && make("div.note.warning", card.fold),
        strip(data, nearest.slice(0, NEAREST_SHOWN)),
        rest.length && make("details.fold", make("summary", `${rest.length} more`), strip(data, rest)),
      ),
      card.source.length && section("Source", "", make("div.source", card.source.map((line) => make("p", line)))),
    ];
  }

  saved.panel = (data, view, frame) => {
    const { panel, select, compare, region } = view;
    const subject = panel !== "details" ? panel : compare ? `compare:${select},${compare}` : select.join() || (region && `region:${region}`);
    const about = (content) => having(content, { "data-subject": subject });
    if (Object.hasOwn(data.faces, subject) || !subject) return about(fromMarkup("div", data.faces[subject] ?? frame.welcome));
    if (select.length === 1) return about(make("div", details(data, data.cards[select[0]])));
    const shown = select.slice(0, SELECTED_SHOWN).map((id) => [id, data.cards[id].sizes]);
    const hint = select.length > SELECTED_SHOWN ? `The first ${SELECTED_SHOWN}.` : "Shift-click a point to add it or take it out.";
    return about(make("div", heading(counted(select.length, "problem"), hint), strip(data, shown)));
  };

  saved.results = (data, view) => {
    const typed = view.search.trim().toLowerCase();
    if (!typed) return [];
    const result = (changes, name, words) =>
      having(sets({ ...changes, search: "" }, make("button", make("span", name), make("small", words))), { "data-action": "leaveSearch" });
    const nameOf = (id) => unescaped(data.cards[id].name);
    const placed = Object.keys(data.cards).filter((id) => !data.rowOf.has(id) && nameOf(id).toLowerCase().includes(typed));
    const found = [...placed, ...saved.passing(data, view).map((row) => data.ids[row])];
    const starts = (id) => Number(nameOf(id).toLowerCase().startsWith(typed));
    found.sort((one, other) => starts(other) - starts(one));
    const rows = found.slice(0, RESULTS_SHOWN).map((id) => result({ select: [id], panel: "details" }, nameOf(id), data.cards[id].sizes));
    const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    for (const [name, common] of Object.entries(data.detectors)) {
      const known = [name, ...common].map(letters);
      const row = result({ colour: `auc:${name}` }, name, ["colour by its AUC", ...common.slice(0, 1)].join(" · "));
      if (known.includes(letters(typed))) rows.unshift(row);
      else if (letters(typed).length > 2 && known.some((text) => text.includes(letters(typed)))) rows.push(row);
    }
    const status = rows.length ? `${counted(found.length, "match", "matches")} on the map` : "No problem matches. Try fewer words, or clear the filters.";
    return [...rows, having(make("p.hint", status), { role: "status", "data-results-for": view.search })];
  };

  saved.count = (data, view) => {
    const all = counted(data.ids.length, "problem");
    if (!occdash.isFiltered()) return [all];
    const { defaults, filters } = data.settings;
    const words = Object.keys(data.filters).filter((key) => view[key].length).map((key) => ` · ${data.filters[key].words}`);
    const clear = sets(Object.fromEntries(filters.map((key) => [key, defaults[key]])), make("button.link", "Clear filters"));
    return [`${saved.passing(data, view).length.toLocaleString("en")} of ${all}${words.join("")} · `, clear];
  };
})();
