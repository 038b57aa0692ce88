// A tree's viewer: zoom, drag, an overview strip, and jumps from one marked node to the next.
function viewer(figure) {
  const [stage, overview, told] = [".stage", ".overview", ".told"].map((name) => figure.querySelector(name));
  const picture = stage.querySelector("svg");
  const area = picture.viewBox.baseVal;
  const numbers = (text) => text.split(" ").map(Number);
  const strips = [...picture.children].map((group) => ({ group, source: group.firstChild.data, reach: numbers(group.dataset.reach) }));
  const marks = strips
    .flatMap(({ source }) => [...source.matchAll(/<g class="([^"]*)" data-at="([^"]*)"/g)])
    .map(([, kinds, at]) => ({ kinds: kinds.split(" "), at, x: numbers(at)[0] }))
    .sort((a, b) => a.x - b.x);
  const marked = (kind) => marks.filter(({ kinds }) => kinds.includes(kind));
  let scale = 1;
  let current = null;

  const across = (x) => (100 * (x - area.x)) / area.width;
  for (const [kind, y, colour] of [["doubtful", 1, "#f5a800"], ["wrong", 5.2, "#d92d20"]]) {
    const ticks = marked(kind).map(({ x }) => `M${across(x)} ${y}v3.8`);
    overview.insertAdjacentHTML(
      "afterbegin",
      `<path d="${ticks.join("")}" stroke="${colour}" stroke-width="2" vector-effect="non-scaling-stroke"/>`,
    );
  }

  function parse(strip) {
    if (!strip.group.firstElementChild) strip.group.innerHTML = strip.source;
    return strip.group;
  }

  const shapeWith = (attribute) => parse(strips.find(({ source }) => source.includes(attribute))).querySelector(`[${attribute}]`);

  // Only the strips in sight are parsed and laid out, which keeps a whole book quick.
  function refresh() {
    const [left, top] = [area.x + stage.scrollLeft / scale, area.y + stage.scrollTop / scale];
    const [width, height] = [stage.clientWidth / scale, stage.clientHeight / scale];
    for (const strip of strips) {
      const [x1, x2, y1, y2] = strip.reach;
      const near = x2 + 300 > left && x1 - 300 < left + width && y2 + 300 > top && y1 - 300 < top + height;
      if (near) parse(strip);
      strip.group.style.display = near ? "" : "none";
    }
    // With all of the tree in sight, the overview has only its ticks to show.
    const whole = width >= area.width - 2;
    overview.style.display = whole && !marks.length ? "none" : "";
    overview.lastElementChild.style.display = whole ? "none" : "";
    overview.lastElementChild.setAttribute("x", across(left));
    overview.lastElementChild.setAttribute("width", (100 * width) / area.width);
  }

  function centre(x, y) {
    stage.scrollTo((x - area.x) * scale - stage.clientWidth / 2, (y - area.y) * scale - stage.clientHeight / 2);
    refresh();
  }

  const middleX = () => area.x + (stage.scrollLeft + stage.clientWidth / 2) / scale;
  const middleY = () => area.y + (stage.scrollTop + stage.clientHeight / 2) / scale;

  function zoom(wanted, x = middleX(), y = middleY()) {
    const whole = Math.min(1, (stage.clientWidth - 2) / area.width, (innerHeight - 220) / area.height);
    scale = Math.min(2, Math.max(wanted, whole, 0.02));
    picture.style.width = `${area.width * scale}px`;
    picture.style.height = `${area.height * scale}px`;
    centre(x, y);
  }

  function visit(shape, x, y, words) {
    picture.querySelector(".current")?.classList.remove("current");
    shape.classList.add("current");
    told.textContent = words;
    zoom(Math.max(scale, 0.8), x, y);
  }

  function next(kind, step) {
    const chosen = marked(kind);
    const place = chosen.indexOf(current);
    const position = place < 0 && step < 0 ? chosen.length - 1 : (place + step + chosen.length) % chosen.length;
    current = chosen[position];
    const node = shapeWith(`data-at="${current.at}"`);
    visit(node, ...numbers(current.at), `${position + 1} of ${chosen.length}. ${node.firstChild.textContent}`);
  }

  for (const button of figure.querySelectorAll("[data-zoom]")) {
    button.onclick = () => zoom(button.dataset.zoom === "reset" ? 1 : scale * button.dataset.zoom);
  }
  for (const button of figure.querySelectorAll("[data-mark]")) {
    button.parentElement.hidden = !marked(button.dataset.mark).length;
    button.onclick = () => next(button.dataset.mark, Number(button.dataset.step));
  }
  overview.onpointerdown = overview.onpointermove = (event) => {
    if (event.buttons === 1) centre(area.x + (area.width * event.offsetX) / overview.clientWidth, middleY());
  };
  stage.onpointermove = (event) => {
    const dragged = event.buttons === 1 && event.pointerType === "mouse" && picture.contains(event.target);
    stage.classList.toggle("dragged", dragged);
    if (dragged) stage.scrollBy(-event.movementX, -event.movementY);
  };
  stage.onscroll = refresh;
  new ResizeObserver(refresh).observe(stage);
  const fitting = (stage.clientWidth - 2) / area.width;
  zoom(fitting > 0.7 ? Math.min(fitting, 1) : 1, 0, 0);

  return (end, words) => {
    const edu = shapeWith(`data-ends="${end}"`);
    visit(edu, edu.firstChild.x.baseVal.value + edu.firstChild.width.baseVal.value / 2, 0, words);
    stage.scrollIntoView({ block: "nearest" });
  };
}

function mount(article) {
  const figures = [...article.querySelectorAll(".figure")];
  const tabs = [...article.querySelectorAll(".tab")];
  const viewers = [];
  function open(chosen) {
    figures.forEach((figure, place) => (figure.hidden = place !== chosen));
    tabs.forEach((tab, place) => (tab.ariaPressed = place === chosen));
    if (figures.length) viewers[chosen] ??= viewer(figures[chosen]);
    return viewers[chosen];
  }
  tabs.forEach((tab, place) => (tab.onclick = () => open(place)));
  for (const button of article.querySelectorAll(".jump")) {
    button.onclick = () => open(0)(button.dataset.edu, (button.closest("tr") ?? button).innerText.replace(/\s+/g, " "));
  }
  article.ondblclick = (event) => {
    const edu = event.target.closest(".edu")?.dataset.ends;
    article.querySelector(`.sentence [data-edu="${edu}"]`)?.closest(".sentence").scrollIntoView();
  };
  open(0);
}
