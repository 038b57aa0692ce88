// A picture shrinks a little to fit the window; a longer one scrolls.
function mount(article) {
  for (const picture of article.querySelectorAll(".picture")) {
    const width = picture.width.baseVal.value;
    picture.style.width = `clamp(${0.78 * width}px, 100%, ${width}px)`;
  }
}
