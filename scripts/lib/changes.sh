# shellcheck shell=bash
# Which C++ files the linter has to read. These work in the checkout's root, and print one path a line.

# files PATTERN...: those of the checkout, committed or not.
files() {
  local file
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do [[ ! -e $file ]] || echo "$file"; done
}

# The file and the project's headers that it includes, however indirectly. $1 is a build folder, for <asterism/codelets/...>.
with_headers() {
  g++ -std=c++20 -MM -nostdinc -I{.,include,tests,examples,"$1/include"} "$2" | tr -s ' \\\n' '\n' | tail -n +2 |
    xargs realpath --relative-to=.
}

# The files that differ from the released commit. It fails where there is no such commit, as in a shallow clone.
changed_files() {
  git diff --name-only --no-renames "$(<.ci/released)" -- 2>/dev/null && git ls-files --others --exclude-standard
}

# sources_to_lint BUILD_FOLDER: the changed sources, and for each changed header the sources of its name or, if no chosen
# source includes it, one that does.
sources_to_lint() {
  local changed source
  if ! changed=$(changed_files) || [[ $changed == *.clang-tidy* ]]; then
    files '*.cpp'
    return
  fi
  # The sample comes first, since it instantiates the most templates.
  for source in tests/cuda/sample.cpp $(files '*.cpp'); do
    with_headers "$1" "$source" | sed "s|^|$source |"
  done | CHANGED=$changed awk '
    function stem(path) { sub(/.*\//, "", path); sub(/\..*/, "", path); return path }
    BEGIN { split(ENVIRON["CHANGED"], list, "\n"); for (at in list) changed[list[at]] }
    $2 in changed {
      if (stem($1) == stem($2)) chosen[$1]
      if (!($2 in first)) first[$2] = $1
      includes[$1, $2]
    }
    END {
      for (header in first) {
        covered = 0
        for (source in chosen) if ((source, header) in includes) covered = 1
        if (!covered) chosen[first[header]]
      }
      for (source in chosen) print source
    }' | sort
}
