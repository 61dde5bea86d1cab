// Marks the page while a file is dragged over it. page.css then spreads any drop zone over the whole window.

const LEFT_MS = 700; // a drag that is still over the page says so more often than this

export function watchForFiles() {
  let timer = 0;
  const { dataset } = document.body;
  /** @param {DragEvent} event */
  const onDrag = ({ dataTransfer }) => {
    if (!dataTransfer?.types.includes("Files")) return;
    dataset.dropping = "";
    clearTimeout(timer);
    timer = setTimeout(() => delete dataset.dropping, LEFT_MS);
  };
  addEventListener("dragenter", onDrag, { capture: true });
  addEventListener("dragover", onDrag, { capture: true });
}
