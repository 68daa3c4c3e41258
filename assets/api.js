/* Requests to the server's own routes. A failure becomes an Error whose message is fit to show. */
(() => {
  const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

  const root = new URL("..", document.currentScript.src); // The server may run under a path prefix.
  const url = (path) => new URL(`api/${path}`, root);

  const unreachable = (message) => Object.assign(new Error(message), { unreachable: true });

  function refusal(status, body) {
    let message = status === 413 ? "The file is larger than this server accepts." : `The server answered ${status}.`;
    try {
      message = JSON.parse(body).error;
    } catch {
      // A proxy's own error page: the status is all that we can use.
    }
    return Object.assign(new Error(message), { status });
  }

  async function request(method, path, body) {
    const response = await fetch(url(path), { method, body }).catch(() => {
      throw unreachable(UNREACHABLE);
    });
    if (!response.ok) throw refusal(response.status, await response.text());
    return response;
  }

  /* XMLHttpRequest, since fetch cannot tell how much it has sent. */
  function sendFile(path, file, { limit, onProgress, signal }) {
    return new Promise((resolve, reject) => {
      if (file.size > limit) {
        const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", { maximumSignificantDigits: 4 })} MB`;
        return reject(new Error(`${file.name} has ${megabytes(file.size)}; the limit is ${megabytes(limit)}.`));
      }
      const xhr = new XMLHttpRequest();
      xhr.open("POST", url(`${path}?name=${encodeURIComponent(file.name)}`));
      xhr.setRequestHeader("Content-Type", "application/octet-stream");
      xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      xhr.onload = () =>
        xhr.status === 201 ? resolve(JSON.parse(xhr.responseText)) : reject(refusal(xhr.status, xhr.responseText));
      xhr.onerror = () => reject(unreachable(`${file.name} could not be sent. Is it a file, and is the server running?`));
      xhr.onabort = () => reject(signal.reason);
      signal?.addEventListener("abort", () => xhr.abort());
      xhr.send(file);
    });
  }

  const isLocal = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname); // Others cannot open its links.

  window.occdash.api = { root, isLocal, request, sendFile };
})();
