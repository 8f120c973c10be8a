# What the stale-reference rules know of languages and tools.

# File extensions. A name must have been in `code`; it is gone when no file outside `not_code` has it.
code: py js jsx mjs cjs ts tsx go rs java kt kts scala c h cc cpp hpp cs rb php swift m ex exs erl sh bash zsh ps1 lua pl r sql vue svelte dart gd zig hs clj
not_code: md mdx mdc markdown rst log jsonl png jpg jpeg gif webp ico pdf zip gz mp3 mp4 webm wav ogg woff woff2 ttf otf dll so exe jar pyc bin db map svg lock

# A file that lives on in one of these folders is not what a short path means.
out_of_the_way: archive archived _archive old legacy deprecated attic backup backups fixtures __fixtures__ testdata vendor third_party node_modules
# What is declared in one of these is a library's.
vendored: node_modules vendor third_party site-packages
# A folder of one of these names is made by a tool.
output: generated __generated__ gen dist build out target coverage tmp temp logs
# A folder of which git had only these is filled when the project runs.
keepers: .gitkeep .keep .gitignore

# The languages of a fence that holds commands.
shells: sh bash shell zsh fish console terminal shell-session sh-session powershell pwsh ps1 cmd bat
# A path after one of these need not exist.
makers: mkdir touch rm rmdir mv cp ln tee echo printf curl wget ssh scp rsync git clone unzip tar
# What a package manager does itself under a name that a script may also have had.
built_in: add audit bin cache ci config create dedupe deploy dlx doctor env exec fetch help import info init install i link list ls login
  outdated pack patch prune publish rebuild remove run setup store uninstall unlink update up upgrade version why workspace workspaces x
built_into_bun: build test pm
# Names that stand for any script or target.
placeholders: x foo bar baz script scripts command cmd target task recipe name script-name task-name something sure it the a

# A line that opens with one of these tells what was done, unless one of `says_how` follows.
work_done: Added Built Changed Completed Corrected Created Expanded Fixed Implemented Modified Refactored Updated Wrote
says_how: in by with at via on from for when as using automatically and

# The lock files that show which package manager is in use, by ecosystem.
package_managers:
  javascript: {npm: package-lock.json, yarn: yarn.lock, pnpm: pnpm-lock.yaml, bun: bun.lock bun.lockb}
  python: {poetry: poetry.lock, uv: uv.lock, pipenv: Pipfile.lock, pdm: pdm.lock}
# Other names under which people write of a runtime or package, in lower case without spaces and punctuation.
aliases: {nodejs: node, golang: go, nextjs: next, vuejs: vue, reactjs: react, expressjs: express, nuxtjs: nuxt, threejs: three, tailwind: tailwindcss,
  biomejsbiome: biome, python3: python, rustc: rust, springboot: orgspringframeworkboot}
# That a client library of this name was dropped does not show that the thing itself was.
services: sqlite redis postgres postgresql mysql mongodb docker openai anthropic stripe supabase firebase vercel git github node python go rust ruby php
  npm yarn pnpm bun deno typescript graphql json yaml toml markdown http https crypto path fs websocket websockets uuid sentry
# People know these by their second number: from Go 1.22 to 1.23 is a new release, and no drift.
released_by_minor: go python rust ruby php kotlin django rails
# A line lists what the project is made with under such a heading, or says so with such words before the name.
stack_heading: [stack, technolog*, dependenc*, framework*, librar*, tooling, tools, built with, 技術, 技术栈]
made_with: [built with, built on, built using, powered by, bundled with, uses, we use, using, use, via]
# With one of these nearby, a version is a bound, a record or an example, and no claim about what is installed.
not_installed: [or newer, or later, or higher, or above, or greater, and above, and later, and newer, and up, at least, minimum, min, msrv, since, added in,
  introduced, as of, prior to, before, until, from, upgrade*, migrat*, bump*, previous*, older, legacy, e.g., example, such as, compatib*, support*, 以上]
# Right after a version, these show that the line is about what that version brought.
of_a_version: [feature*, release note*, changelog, standard*, syntax, idiom*, introduc*, added, adds, brought, 新特性]
# A file in such a folder is the record of one piece of work, once its status says finished.
work_folders: tasks plans stories issues tickets
# A list that is introduced with such a word tells of the past.
of_old: [historical, past bugs, past incidents, past mistakes]
# A tree that is drawn in a file with such a title shows what was meant to be.
proposing: [plan, proposal, rfc, 計画, 计划]
