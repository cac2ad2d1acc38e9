# Which files are read. Each folder of bot/languages/ names its own. Names are matched in any letter case, without
# their folder, and with a template suffix taken off.

template_suffixes: [in, tmpl, j2]

# Data, docs and archives are never opened, so they cannot make a scan incomplete. A name that a language lists wins.
never_opened:
  extensions: [md, markdown, mdx, rmd, qmd, rd, org, pod, texi, asciidoc, rst, adoc, txt, rtf, tex, pdf, doc, docx, html, htm, dox, po, pot, log, diff, patch,
               json, jsonl, ipynb, xml, csv, tsv, lock, sum, map, dat, db, kdb, fdb, sqlite, parquet, xls, xlsx,
               npy, npz, pkl, h5, nc, onnx, pb, pt, pth, safetensors, model, bin, golden, snap, stdout, stderr, out,
               zip, gz, tgz, bz2, xz, zst, lz4, 7z, tar, jar, whl, deb, rpm, iso,
               a, o, so, dll, dylib, lib, exe, class, pyc, wasm, co, hsaco, spv, bc,
               png, jpg, jpeg, gif, bmp, ico, svg, webp, tif, tiff, mp3, mp4, mov, wav, ogg, ttf, otf, woff, woff2]
  names: [readme, license, licence, copying, notice, authors, changelog, changes, news, history, release_notes]
  # With any extension but that of a language.
  stems: [changelog, release_notes, release-notes, releasenotes]
  files: [stopgap.yml, stopgap.yaml]

# In spite of the above, the comments of a file whose path matches this are read.
only_comments: '(?i)\.xml$|(?:^|/)(?:[^/]*(?:requirements|constraints)(?:[^/]*|/.*)\.txt|conanfile\.txt|(?:[jt]sconfig[^/]*|\.?devcontainer|\.eslintrc|renovate)\.json)$'

# A file that is renamed from one of these to another keeps its markers' dates.
alike: [[c, cc, cpp, cxx], [h, hh, hpp], [js, jsx, mjs, cjs, ts, tsx], [java, kt], [yml, yaml]]

# Languages whose own skips are not read, and the paths of their tests. A scan names those files.
no_reader:
  extensions: [php, phpt, swift, dart, zig, ex, exs, erl, hs, lua, pl, t, r, R, jl, clj, cljs, cljc, ml, nim, cr, d, fs, vb,
               ps1, elm, gd, sol, tcl, f90, F90, el, vim, rkt, robot, feature]
  tests: '(?:^|/)(?:[Tt]ests?|\w+[._-]?Tests?|\w+[._-]tests?|specs?|testthat|t)/|(?:^|/)test[_-][^/]*$|(?:[._-](?:tests?|spec|SUITE)|Tests?|Spec)\.\w+$|\.(?:phpt|robot|feature)$'
