/** The runners, linters and type checkers, and the files that each finds by itself. */
import { blocksOf, jsonAt, linesWith, type Part, plugins, sections, whole } from './parts.ts'

export interface Tool {
  /** Matches a word of a command. */
  program: RegExp
  family: 'js' | 'python' | 'other'
  runsTests: boolean
  /** By the end of their paths. */
  files: [path: RegExp, part: Part][]
}

type File = string | [path: string, part: Part]

function tool(family: Tool['family'], runsTests: boolean, programs: string, ...files: File[]): Tool {
  const ending = (path: string): RegExp =>
    new RegExp(`(?:^|/)(?:${path.replaceAll('.', '\\.').replaceAll('*', '[^/]*')})$`)
  return {
    program: new RegExp(`^(?:${programs.replaceAll(' ', '|')})$`),
    family,
    runsTests,
    files: files.map(file => (typeof file === 'string' ? [ending(file), whole] : [ending(file[0]), file[1]])),
  }
}

const runner = (family: Tool['family'], programs: string, ...files: File[]): Tool =>
  tool(family, true, programs, ...files)
const checker = (family: Tool['family'], programs: string, ...files: File[]): Tool =>
  tool(family, false, programs, ...files)

const inPackage = (key: string): File => ['package.json', jsonAt(key)]
const inPython = (name: string): File => [
  'pyproject.toml|setup.cfg|tox.ini',
  sections(new RegExp(`^(?:tool[.:])?${name}\\b`)),
]
const SETUP = 'setupTests.*|(?:test|tests)[._-]setup.*|setup[._-](?:tests?|jest|vitest).*|global[.-]setup.*'

export const TOOLS: Tool[] = [
  runner('js', 'jest react-scripts', 'jest*.(?:config|setup|preset)*|jest*.json|__mocks__/*', SETUP, inPackage('jest')),
  runner('js', 'vitest', 'vitest*.(?:config|setup|workspace|shared|projects)*', SETUP, [
    'vite.config.*',
    blocksOf(/\btest: /),
  ]),
  runner('js', '_?mocha', '.mocharc*|mocha.opts', inPackage('mocha')),
  runner('js', 'ava', 'ava.config.*', inPackage('ava')),
  runner('js', 'playwright', 'playwright*.config.*', SETUP),
  runner('js', 'cypress', 'cypress.config.*|cypress.json'),
  runner('js', 'jasmine karma ng', 'jasmine.(?:json|m?js)|karma.conf.*'),
  runner('js', 'nyc', '.nycrc*|nyc.config.*', inPackage('nyc')),
  runner('js', 'c8', '.c8rc*|.nycrc*', inPackage('c8')),
  runner('js', 'bun', ['bunfig.toml', sections(/^test/)]),
  runner(
    'js',
    'deno',
    ...['test', 'lint', 'exclude', 'compilerOptions'].map((key): File => ['deno.json', jsonAt(key)]),
  ),
  checker('js', 'tsc tsgo vue-tsc svelte-check tsd', '[tj]sconfig*.json'),
  checker(
    'js',
    'eslint',
    'eslint.config.*|.eslintrc*|.eslintignore|eslint-suppressions.json',
    inPackage('eslintConfig'),
    inPackage('eslintIgnore'),
  ),
  checker('js', 'oxlint', '.oxlintrc*|oxlint.config.*|.eslintignore'),
  checker('js', 'biome', 'biome.jsonc?'),
  checker('js', 'prettier oxfmt', '.(?:prettier|oxfmt)rc*|prettier.config.*|.prettierignore', inPackage('prettier')),
  checker('js', 'stylelint', '.stylelintrc*|stylelint.config.*|.stylelintignore', inPackage('stylelint')),
  checker('js', 'markdownlint(?:-cli2?)?', '.markdownlint*'),
  checker('js', 'knip', '.?knip.*', inPackage('knip')),

  runner(
    'python',
    'pytest py\\.test',
    '.?pytest.(?:ini|toml)|conftest.py|.coveragerc',
    inPython('(?:pytest|coverage)'),
  ),
  runner('python', 'coverage', '.coveragerc', inPython('coverage')),
  runner('python', 'tox', 'tox.toml', inPython('(?:tox|testenv)')),
  runner('python', 'nox', 'noxfile.py'),
  runner('python', 'hatch pdm poe', inPython('(?:hatch\\.envs|pdm\\.scripts|poe)')),
  checker('python', 'mypy', '.?mypy.ini', inPython('mypy')),
  checker('python', '(?:based)?pyright', 'pyrightconfig.json', inPython('(?:based)?pyright')),
  checker('python', 'ruff', '.?ruff.toml', inPython('ruff')),
  checker('python', 'flake8', '.flake8', inPython('flake8')),
  checker('python', 'pylint', '.?pylintrc', inPython('pylint')),
  checker('python', 'black isort', '.isort.cfg', inPython('(?:black|isort)')),

  checker('other', 'pre-commit', ['.pre-commit-config.yaml', linesWith(/^(?! *rev:)/)]),
  checker('other', 'golangci-lint', '.golangci.*'),
  checker('other', 'staticcheck', 'staticcheck.conf'),
  checker('other', 'shellcheck', '.shellcheckrc'),
  checker('other', 'clippy', '.?clippy.toml'),
  checker('other', 'rustfmt', '.?rustfmt.toml'),
  runner(
    'other',
    'cargo',
    'nextest.toml',
    ['.cargo/config(?:.toml)?', linesWith(/^(?:runner|rustflags|test)\b/)],
    ['Cargo.toml', sections(/^(?:test$|(?:workspace\.)?lints|profile\.test)/)],
    ['Cargo.toml', linesWith(/^(?:(?:test|doctest|autotests|harness) *= *false|default-members)/)],
  ),
  runner(
    'other',
    'mvnw?',
    '.mvn/maven.config|junit-platform.properties|testng.xml|checkstyle*.xml',
    ['pom.xml', plugins(/surefire|failsafe|jacoco|checkstyle|spotbugs|pmd|enforcer/)],
    ['pom.xml', linesWith(/<(?:skip\w*|maven\.test\.[\w.]+|\w+\.skip|testFailureIgnore|testSourceDirectory)>/)],
  ),
  runner(
    'other',
    'gradlew?',
    'junit-platform.properties|testng.xml|checkstyle*.xml|detekt*.(?:yml|xml)|lint-baseline.xml',
    [
      '*.gradle(?:.kts)?',
      blocksOf(
        /^\s*(?:tasks\b.*(?:[tT]est|check)|(?:test|check|testOptions|jacoco\w*|checkstyle|detekt|lint\w*)\b *[.{])/,
      ),
    ],
  ),
  runner(
    'other',
    'dotnet',
    '*.runsettings|xunit.runner.json',
    ['*.sln', linesWith(/^Project.*Test/)],
    [
      '*.(?:[cf]sproj|props)',
      linesWith(/IsTestProject|TestCaseFilter|NoWarn|WarningsAsErrors|<Nullable>|Compile Remove/),
    ],
  ),
  runner('other', 'rspec rake rails', '.rspec*|.simplecov'),
  runner('other', 'rake', 'Rakefile'),
  checker('other', 'rubocop', '.rubocop*.yml'),
  runner('other', 'phpunit pest paratest artisan', 'phpunit*.xml(?:.dist)?'),
  checker('other', 'phpstan', 'phpstan*.neon(?:.dist)?'),
  checker('other', 'psalm', 'psalm*.xml(?:.dist)?'),
  checker('other', 'phpcs', '.?phpcs.xml(?:.dist)?'),
  runner('other', 'ctest', ['CMakeLists.txt', blocksOf(/^\s*(?:add_test|set_tests_properties|enable_testing|gtest_)/)]),
  runner('other', 'dart flutter', 'dart_test.yaml|analysis_options.yaml'),
  checker('other', 'swiftlint', '.swiftlint.yml'),
]
