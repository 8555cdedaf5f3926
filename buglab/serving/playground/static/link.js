// A problem's address: its environment and the options of `reset`, after the page's `#`.

export function readLink() {
  const { env, ...options } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { env, options };
}

export function linkTo(env, options) {
  const page = location.origin + location.pathname + location.search;
  return `${page}#${new URLSearchParams({ env, ...options })}`;
}

/** Shows the link as well, since only HTTPS and localhost have a clipboard. True if copied. */
export async function share(link, box) {
  const input = box.querySelector("input");
  box.hidden = false;
  input.value = link;
  input.focus();
  input.select();
  try {
    await navigator.clipboard.writeText(link);
    return true;
  } catch {
    return false;
  }
}
