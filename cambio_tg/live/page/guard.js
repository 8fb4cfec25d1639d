// Shows the line that points to the chat, if the page's own scripts cannot run. It has to work in any
// browser, so it is written in the JavaScript of 2009, and shares nothing with the other scripts.
(function (/** @type {any} */ window) {
  var document = window.document;
  var root = document.documentElement;
  var notice = document.getElementById("stranded");
  var lines = notice.querySelectorAll("[lang]");
  var launch = "";
  try {
    launch = decodeURIComponent(decodeURIComponent(location.hash));
  } catch (_) {}

  // The server has put the line here in each of its languages, English first.
  var spoken = /"language_code": ?"([a-z]+)/i.exec(launch);
  var own = spoken && notice.querySelector('[lang|="' + spoken[1].toLowerCase() + '"]');
  for (var n = 0; own && n < lines.length; n++) lines[n].hidden = lines[n] !== own;

  /** @param {string} name */
  function post(name) {
    if (window.TelegramWebviewProxy) window.TelegramWebviewProxy.postEvent(name, "{}");
    else window.parent.postMessage(JSON.stringify({ eventType: name, eventData: {} }), "*");
  }

  notice.addEventListener("click", function (/** @type {any} */ event) {
    if (event.target.tagName === "BUTTON") post("web_app_close");
  });
  // By now every script and every stylesheet has either loaded or failed.
  window.addEventListener("load", function () {
    var styles = document.querySelectorAll("link[rel=stylesheet]");
    var whole = root.hasAttribute("data-started") && isRecent();
    for (var n = 0; n < styles.length; n++) whole = whole && hasRules(styles[n]);
    if (whole) return;
    root.setAttribute("data-failed", "");
    notice.className = "now";
    notice.hidden = false;
    post("web_app_ready");
  });

  // Most older browsers cannot read the other scripts at all. These two tell the last few versions apart.
  function isRecent() {
    return Boolean(window.BigUint64Array) && window.CSS.supports("selector(:is(a))");
  }

  /** @param {any} link */
  function hasRules(link) {
    try {
      return link.sheet.cssRules.length > 0;
    } catch (_) {
      return false;
    }
  }
})(window);
