// Nobody scrolls or zooms a projector, so it does both itself.
const root = document.documentElement;

/** Makes everything as large as the screen can hold. Sizes are in rem. */
function fit() {
  for (let size = Math.floor(Math.min(innerHeight / 36, innerWidth / 64)); size > 16; size--) {
    root.style.fontSize = `${size}px`;
    if (root.scrollHeight <= innerHeight) return;
  }
  root.style.fontSize = "";
}

function turnPage() {
  const atEnd = scrollY + innerHeight >= root.scrollHeight - 1;
  scrollTo({ top: atEnd ? 0 : scrollY + innerHeight * 0.7, behavior: "smooth" });
}

if (document.querySelector("[data-projector]")) {
  // After the clock has replaced its longer text.
  const refit = () => requestAnimationFrame(fit);
  document.addEventListener("swapped", refit);
  addEventListener("resize", refit);
  setInterval(turnPage, 8000);
  refit();
}
