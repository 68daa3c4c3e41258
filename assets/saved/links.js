// Reading the link after a saved page's #. Its keys are the dashboard's, as far as the file holds what they ask for.
occdash.saved = {};

occdash.saved.read = (query, data) => {
  const { settings, opening, drawings } = data;
  const given = new URLSearchParams(query);
  const keys = Object.keys(opening).filter((key) => given.has(key));
  if (!keys.length) return { view: opening, notices: [] };

  const oneOf = (values) => (text) => values.find((value) => (typeof value === "boolean" ? `${Number(value)}` : `${value}`) === text);
  const numbers = (count, usable) => (text) => {
    const found = text.split(",").map(Number);
    return found.length === count && found.every((number) => Math.abs(number) < 1e12) && usable(found) ? found : undefined;
  };
  const inFrames = (key) => [key, oneOf(drawings.frames.map(({ view }) => view[key]))];
  const readers = {
    ...Object.fromEntries(["dims", "axes", "layout", "gallery"].map(inFrames)),
    colour: oneOf(Object.keys(drawings.colourings)),
    region: oneOf(Object.keys(data.regions)),
    panel: oneOf(data.tabs),
    search: (text) => text,
    select: (text) => (text.split(",").every((id) => Object.hasOwn(data.cards, id)) ? text.split(",") : undefined),
    compare: (text) => (`compare:${given.get("select")},${text}` in data.faces ? text : undefined),
    zoom: numbers(4, ([left, right, bottom, top]) => left < right && bottom < top),
    camera: numbers(6, (camera) => !occdash.same(camera.slice(0, 3), camera.slice(3))),
  };

  const view = { ...settings.defaults };
  const notices = [];
  for (const key of keys) {
    const value = (readers[key] ?? oneOf([opening[key], view[key]]))(given.get(key));
    if (value === undefined) notices.push(`The link's ${key} is not in this file, so the default is shown.`);
    else view[key] = value;
  }
  if (view.axes || view.dims === 3) Object.assign(view, { dims: 3, layout: "mds", gallery: false });
  return { view, notices };
};
