# Which reader gets which file. Names are matched in any letter case, without their folder, and with a template
# suffix taken off. A file that matches nothing goes to the `script` reader: any build file can switch a macro on.

# `skip_needles`: only a file that holds one of these can have a skip of its language's own.

template_suffixes: [in, tmpl, j2]

readers:
  c:
    extensions: [c, cc, cpp, cxx, c++, h, hh, hpp, hxx, h++, inl, ipp, tpp, tcc, cl, clh, cu, cuh, hip, m, mm, cs,
                 glsl, hlsl, metal, comp, frag, vert, def, cppm, ixx, ino, mlir, lds]
    names: ["*.h.cmake", "*.hpp.cmake"]
    skip_needles: [DISABLED_]
  assembler:
    extensions: [s, asm, inc, ll, clif, isle, wat, wast, fir]
  cmake:
    extensions: [cmake]
    names: [cmakelists.txt]
    skip_needles: [DISABLED]
  go:
    extensions: [go]
    skip_needles: [Skip, skipIf, skipOn, skipUnless, skipWithout]
  rust:
    extensions: [rs]
    skip_needles: [ignore]
  jvm:
    extensions: [java, kt, kts, scala, groovy, gradle]
    names: ["jenkinsfile*", "*.jenkinsfile"]
    skip_needles: [Disabled, Ignore, "enabled = false", "enabled=false", "enabled= false"]
  javascript:
    extensions: [js, jsx, mjs, cjs, ts, tsx, mts, cts, vue, svelte]
    skip_needles: [skip, fixme, "xit(", "xit (", "xit.", xtest, xdescribe, xcontext, xspecify, .failing, .fails]
  braces:
    extensions: [swift, dart, proto, td, fbs, thrift, zig, v, sv, svh, css, scss, less, wit]
  python:
    extensions: [py, pyi, pyx, pxd, pxi, bzl, bazel]
    skip_needles: [skip, SkipTest, xfail, expectedFailure]
  script:
    names: [cmakepresets.json, cmakeuserpresets.json, meson_options.txt, compile_flags.txt]

# Data, docs and archives are never opened, so they cannot make a scan incomplete. A name listed above wins.
never_opened:
  extensions: [md, markdown, mdx, rmd, qmd, rd, org, pod, texi, asciidoc, rst, adoc, txt, rtf, tex, pdf, doc, docx, html, htm, dox, po, pot, log, diff, patch,
               json, jsonl, ipynb, xml, csv, tsv, lock, sum, map, dat, db, kdb, fdb, sqlite, parquet, xls, xlsx,
               npy, npz, pkl, h5, nc, onnx, pb, pt, pth, safetensors, model, bin, golden, snap, stdout, stderr, out,
               zip, gz, tgz, bz2, xz, zst, lz4, 7z, tar, jar, whl, deb, rpm, iso,
               a, o, so, dll, dylib, lib, exe, class, pyc, wasm, co, hsaco, spv, bc,
               png, jpg, jpeg, gif, bmp, ico, svg, webp, tif, tiff, mp3, mp4, mov, wav, ogg, ttf, otf, woff, woff2]
  names: [readme, license, licence, copying, notice, authors, changelog, changes, news, history, release_notes]
  # With any extension but that of a language above.
  stems: [changelog, release_notes, release-notes, releasenotes]
  files: [stopgap.yml, stopgap.yaml]

# A file that is renamed from one of these to another keeps its markers' dates.
alike: [[c, cc, cpp, cxx], [h, hh, hpp], [js, jsx, mjs, cjs, ts, tsx], [java, kt], [yml, yaml]]
