// Finding, making and arranging the page's elements.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children); // strings become text, never markup
  return made;
}

/** Sets a grid's columns so that `count` pictures of one shape are as large as can be. */
function arrange(box, count, aspect, { height = box.clientHeight, overhead = 0, narrowest = 0 }) {
  const sizeWith = (columns) => Math.min(box.clientWidth / columns / aspect,
    height / Math.ceil(count / columns) - overhead);
  let best = 1;
  for (let columns = 2; columns <= count && columns * narrowest <= box.clientWidth; columns++) {
    if (sizeWith(columns) > sizeWith(best)) best = columns;
  }
  box.style.setProperty("--columns", best);
}
