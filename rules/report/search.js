// What the words of a search mean. It is inlined and hashed, so keep it ASCII.
"use strict";

// A test for each word. A marker must pass them all.
function searchFor(query, markers) {
  return query.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const bare = word.replace(/^[(<]|[)>.,;:]+$/g, ""); // as it was copied out of a sentence
    return byIssue(bare) ?? byKey(bare, markers) ?? byUrl(bare) ?? byPlace(word) ?? ((marker) => textOf(marker).includes(word));
  });
}

// #7, widget#7, acme/widget#7, or the address of an issue or a pull request.
function byIssue(word) {
  const match = word.match(/^([\w.-]+(?:\/[\w.-]+)?)?#(\d+)$/) ?? word.match(/^(?:https?:\/\/)?[\w.:-]+\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d+)\b/);
  if (!match) return null;
  const [, repository, number] = match;
  const ending = repository ? `/${repository}#${number}` : `#${number}`;
  const isCited = byUrl(word) ?? (() => false); // other forges have addresses of the same shape
  // A ref has no repository if the report's own is not known.
  return (marker) => refsOf(marker).some((ref) => `/${ref}`.endsWith(ending) || ref === `#${number}`) || isCited(marker);
}

// SWDEV-123, or its address. An id such as skip-123 has that shape too, so only a project that is cited counts.
function byKey(word, markers) {
  const match = word.match(/(?:^|\/browse\/|\/issues?\/|selectedissue=)([a-z][a-z\d_]+-)(\d+)(?:$|[/?#&])/);
  if (!match || !markers.some((marker) => refsOf(marker).some((ref) => ref.startsWith(match[1])))) return null;
  return (marker) => refsOf(marker).includes(match[1] + match[2]);
}

// The address of a ticket in any other tracker, or of a page below it.
function byUrl(word) {
  if (!/^(?:https?:\/\/|[\w-]+(?:\.[\w-]+)+\/.*\d$)/.test(word)) return null;
  const plain = (url) => url.replace(/^(?:https?:\/\/)?(?:www\.)?/, "").replace("/-/", "/");
  const wanted = plain(word);
  const isAt = (ref) => wanted.startsWith(ref) && !/\w/.test(wanted.charAt(ref.length));
  const endsWithNumber = /\d$/.test(word);
  return (marker) => refsOf(marker).map(plain).some(isAt) || (!endsWithNumber && textOf(marker).includes(wanted)) || isInFile(marker, word);
}

// ./src is the start of a path. conv.cpp:12 is the end of one, and that line; a compiler adds a column.
function byPlace(word) {
  if (/^\.[/\\]|^[^:]*[^:]:\d+(?::\d+)?:?$/.test(word)) return (marker) => isInFile(marker, word) || (!word.startsWith(".") && hasWhole(marker, word));
  return null;
}

function isInFile(marker, word) {
  const [, top, wanted, line] = word.replaceAll("\\", "/").match(/^(\.\/)?(.*?)(?::(\d+)(?::\d+)?)?:?$/);
  return marker.sites.some(([spelled, at]) => {
    const path = spelled.toLowerCase();
    if (!line) return path.startsWith(wanted);
    return at === Number(line) && (path === wanted || (!top && `/${path}`.endsWith(`/${wanted}`)));
  });
}

// A test's name may hold a colon and a number too.
const hasWhole = (marker, word) => marker.name.toLowerCase().split(/\s+/).includes(word);

// Its tickets as they are cited, and where they live now.
function refsOf(marker) {
  marker.refs ??= marker.links.flatMap((link) => [link.ref, link.now ?? link.ref]).map((ref) => ref.toLowerCase());
  return marker.refs;
}

function textOf(marker) {
  marker.text ??= [
    marker.id, marker.name, marker.label, marker.verdict, marker.reason, marker.added, ...marker.owners,
    ...marker.sites.map(([path, line, , test]) => `${path}:${line} ${test ?? ""}`),
    ...marker.links.map((link) => `${link.ref} ${link.title ?? ""}`),
  ].join("\n").toLowerCase();
  return marker.text;
}
