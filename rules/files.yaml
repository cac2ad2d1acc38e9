# Which reader gets which file. Names are matched in any letter case, without their folder, and with a template
# suffix taken off. A file that matches nothing goes to the `script` reader: any build file can switch a macro on.

template_suffixes: [in, tmpl, j2]

readers:
  c:
    extensions: [c, cc, cpp, cxx, c++, h, hh, hpp, hxx, h++, inl, ipp, tpp, tcc, cl, clh, cu, cuh, hip, m, mm, cs,
                 glsl, hlsl, metal, comp, frag, vert, def, cppm, ixx, ino]
    names: ["*.h.cmake", "*.hpp.cmake"]
  assembler:
    extensions: [s, asm, inc]
  cmake:
    extensions: [cmake]
    names: [cmakelists.txt]
  braces:
    extensions: [groovy, gradle, java, kt, kts, scala, go, rs, js, jsx, mjs, cjs, ts, tsx, swift, dart, proto, td]
    names: ["jenkinsfile*", "*.jenkinsfile"]
  python:
    extensions: [py, pyi, pyx, bzl, bazel]
  script:
    names: [cmakepresets.json, cmakeuserpresets.json, meson_options.txt, compile_flags.txt]

# Data, docs and archives are never opened, so they cannot make a scan incomplete. A name listed above wins.
never_opened:
  extensions: [md, markdown, mdx, rst, adoc, txt, rtf, tex, pdf, doc, docx, html, htm, dox, po, pot, log, diff, patch,
               json, jsonl, ipynb, xml, csv, tsv, lock, sum, map, dat, db, kdb, fdb, sqlite, parquet, xls, xlsx,
               npy, npz, pkl, h5, nc, onnx, pb, pt, pth, safetensors, model, bin, golden, snap,
               zip, gz, tgz, bz2, xz, zst, lz4, 7z, tar, jar, whl, deb, rpm, iso,
               a, o, so, dll, dylib, lib, exe, class, pyc, wasm, co, hsaco, spv, bc,
               png, jpg, jpeg, gif, bmp, ico, svg, webp, tif, tiff, mp3, mp4, mov, wav, ogg, ttf, otf, woff, woff2]
  names: [readme, license, licence, copying, notice, authors, changelog, changes, news, history]
