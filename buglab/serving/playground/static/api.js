// One visitor's episode on the server.

// Naming the episode keeps it apart from other visitors' and from the one that curl means.
// Keeping the name makes each reset give up the place of the episode before it.
const EPISODE_ID = `playground-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;

/** GET, or POST if there is a body. A refusal is thrown with the server's own words. */
export async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  // `fetch` refuses an address with a password in it, which the page's own may have.
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, body && post).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server answered with status ${response.status}.`);
}

const named = (fields) => JSON.stringify({ ...fields, episode_id: EPISODE_ID });
const flattened = ({ observation, reward, done }) => ({ ...observation, reward, done });

export function episodeAt(prefix) {
  return {
    async reset({ seed, ...options }) {
      if (!/^[-+]?\d+$/.test(seed)) throw new Error("The seed must be an integer.");
      // As a JavaScript number, a seed above 2 ** 53 would be rounded to another problem's.
      const body = `{"seed":${BigInt(seed)},${named(options).slice(1)}`;
      return flattened(await request(`${prefix}reset`, body));
    },
    step: async (action) => flattened(await request(`${prefix}step`, named({ action }))),
    reveal: () => request(`${prefix}reveal`, named({})),
    functions: () => request(`${prefix}playground/functions?episode_id=${EPISODE_ID}`),
  };
}
