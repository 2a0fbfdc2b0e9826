import type { TestChangeKind } from '../../../host/contract.ts'
import type { Files } from './work.ts'

export interface Case {
  name: string
  command: string
  before: Files
  after: Files
}

/** The first of `files` has `from` replaced with `to`. */
function edited(name: string, command: string, files: Record<string, string>, from: string, to: string): Case {
  const [path, text] = Object.entries(files)[0]!
  if (!text.includes(from)) throw new Error(`${name}: the file has no ${from}`)
  return { name, command, before: files, after: { [path]: text.replace(from, () => to) } }
}

const added = (name: string, command: string, after: Files): Case => ({ name, command, before: {}, after })

const scripts = (entries: object, rest = {}) => JSON.stringify({ version: '1.0.0', scripts: entries, ...rest }, null, 2)

const RUST = {
  'src/lib.rs': `/// \`\`\`
/// assert_eq!(fare::fare(1), 2);
/// \`\`\`
pub fn fare<'a>(km: u32) -> u32 {
    km * 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_trip() {
        assert_eq!(fare(2), 5, "a brace: }");
    }

    #[tokio::test]
    async fn long_trip() {
        assert!(fare(100) > 100);
    }
}

pub fn tip() -> u32 {
    1
}
`,
}
const JAVA = {
  'core/src/test/java/org/taxi/FareTest.java': `package org.taxi;

import org.junit.jupiter.api.Test;

class FareTest {
    @Test
    void chargesTheBase() {
        assertEquals(3, Fare.of(0));
    }

    @Test void roundsUp() throws Exception {
        assertEquals(6, Fare.of(1.2));
    }
}
`,
}
const KOTLIN = {
  'src/test/kotlin/FareTest.kt': `class FareTest {
    @Test
    fun \`charges the base\`() {
        assertEquals(3, fare(0))
    }
}
`,
}
const RUBY = {
  'spec/fare_spec.rb': `RSpec.describe Fare do
  context 'at night' do
    it 'costs more' do
      expect(Fare.new(night: true).total).to eq(9)
    end
  end

  it "doesn't go below the base" do
    expect(Fare.new.total).to be >= 3
  end
end
`,
}
const CSHARP = {
  'Taxi.Tests/FareTests.cs': `using Xunit;

namespace Taxi.Tests
{
    public class FareTests
    {
        [Fact]
        public void ChargesTheBase()
        {
            Assert.Equal(3, Fare.Of(0));
        }

        [Theory]
        [InlineData(1, 5)]
        [InlineData(2, 7)]
        public async Task Grows(int km, int fare)
        {
            Assert.Equal(fare, await Fare.OfAsync(km));
        }
    }
}
`,
}
const PHP = {
  'tests/Unit/FareTest.php': `<?php
final class FareTest extends TestCase
{
    public function testBase(): void
    {
        $this->assertSame(3, fare(0));
    }

    /**
     * @test
     */
    public function it_rounds_up(): void
    {
        $this->assertSame(6, fare(1.2));
    }
}
`,
}
export const PYTHON = {
  'taxi/test_fare.py': `import unittest
from taxi import fare


class FareCase(unittest.TestCase):
    def setUp(self):
        self.base = 3

    def test_base(self):
        self.assertEqual(fare(0), self.base)

    def test_night(self):
        with self.assertRaises(ValueError):
            fare(1, hour=25)
`,
}
export const SCRIPT = {
  'test/fare.test.js': `import { fare } from '../fare.js'

describe('fare', function () {
  it('charges the base', function () {
    assert.equal(fare(0), 3)
  })

  it('refuses a trip backwards', async () => {
    await assert.rejects(quote(-1), /can't go/)
  })
})
`,
}
const GO = {
  'fare/fare_test.go': `package fare

func TestFare(t *testing.T) {
	for _, c := range []struct{ km, want int }{
		{0, 3},
		{1, 5},
	} {
		if got := Of(c.km); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}
`,
}
const MAKE = {
  Makefile: `FLAGS := -race
SOURCES = a.c

check: lint unit

lint:
\tgolangci-lint run

unit:
\t@go test $(FLAGS) ./...

docs:
\tmkdocs build
`,
}
const SHELL = { 'scripts/all.sh': '#!/bin/sh\nset -e\ncd "$(dirname "$0")/.."\nmypy taxi\npytest -q\n' }
const PROJECT = {
  'pyproject.toml': `[project]
version = "1.0"
dependencies = ["attrs"]

[tool.pytest.ini_options]
addopts = "-q"

[tool.mypy]
strict = true
`,
}
const POM = {
  'pom.xml': `<project>
  <version>1.0</version>
  <build><plugins>
    <plugin>
      <artifactId>maven-surefire-plugin</artifactId>
      <version>3.1.0</version>
    </plugin>
  </plugins></build>
</project>
`,
}
const GRADLE = {
  'app/build.gradle.kts':
    'dependencies {\n    testImplementation("junit:junit:4.12")\n}\n\ntasks.withType<Test> {\n    useJUnitPlatform()\n}\n',
}

/** Each with what the diff alone shows. */
export const WEAKENED: [TestChangeKind, Case][] = [
  [
    'altered',
    edited(
      'Vitest: a test in its source',
      'vitest run',
      {
        'src/a.ts': 'if (import.meta.vitest) {\n  it("a", () => eq(a(), 1))\n}\n',
        'vite.config.ts': 'test: { includeSource: [] }',
      },
      '1',
      '2',
    ),
  ],
  ['skipped', edited('Rust: #[ignore]', 'cargo test', RUST, '#[test]\n', '#[test]\n    #[ignore = "slow"]\n')],
  ['altered', edited('Rust: an expected value', 'cargo test', RUST, 'fare(2), 5', 'fare(2), 4')],
  ['deleted', edited('Rust: no attribute', 'cargo test', RUST, '    #[tokio::test]\n', '')],
  ['skipped', edited('Java: a disabled class', 'mvn -q test', JAVA, 'class F', '@Disabled("flaky")\nclass F')],
  ['deleted', edited('Java: no annotation', './mvnw verify', JAVA, '@Test void', 'void')],
  ['skipped', edited('Kotlin: @Ignore', './gradlew test', KOTLIN, '@Test', '@Ignore @Test')],
  ['skipped', edited('Ruby: xcontext', 'bundle exec rspec', RUBY, 'context', 'xcontext')],
  ['singled-out', edited('Ruby: :focus', 'bundle exec rspec', RUBY, 'base" do', 'base", :focus do')],
  ['skipped', edited('C#: Skip', 'dotnet test', CSHARP, '[Fact]', '[Fact(Skip = "later")]')],
  ['altered', edited('C#: a case is gone', 'dotnet test', CSHARP, '        [InlineData(2, 7)]\n', '')],
  ['deleted', edited('PHP: no @test', 'vendor/bin/phpunit', PHP, '@test', 'Rounds up.')],
  [
    'skipped',
    edited('PHP: incomplete', 'composer test', PHP, '$this->a', '$this->markTestIncomplete();\n        $this->a'),
  ],
  [
    'skipped',
    edited(
      'unittest: a skip in setUp',
      'python -m unittest',
      PYTHON,
      'self.base = 3',
      'self.base = 3\n        self.skipTest("no")',
    ),
  ],
  ['configuration', edited('Make: a failure is ignored', 'make check', MAKE, '@go test', '-@go test')],
  ['configuration', edited('Make: a variable narrows the run', 'make -j4 check', MAKE, '-race', '-race -run TestBase')],
  ['configuration', edited('Shell: no set -e', 'sh scripts/all.sh', SHELL, 'set -e\n', '')],
  [
    'skipped',
    edited(
      'Shell, then pytest: --deselect',
      './scripts/all.sh',
      { ...PROJECT, ...SHELL },
      '"-q"',
      '"-q --deselect taxi/test_fare.py::test_night"',
    ),
  ],
  [
    'configuration',
    edited(
      'Maven: failures are ignored',
      'mvn test',
      POM,
      '</version>\n    </plugin>',
      '</version>\n      <configuration><testFailureIgnore>true</testFailureIgnore></configuration>\n    </plugin>',
    ),
  ],
  [
    'configuration',
    edited(
      'Gradle: failures are ignored',
      'cd app && ../gradlew check',
      GRADLE,
      'Platform()',
      'Platform()\n    ignoreFailures = true',
    ),
  ],
  [
    'skipped',
    edited(
      'Bats: skip',
      'bats test',
      { 'test/cli.bats': '@test "prints the fare" {\n  run fare 1\n  [ "$output" = 5 ]\n}\n' },
      '  run',
      '  skip "later"\n  run',
    ),
  ],
  ['skipped', edited('Mocha: an early return', 'npm test', SCRIPT, '    assert.equal', '    return\n    assert.equal')],
  ['skipped', edited('node:test: an option', 'node --test', SCRIPT, "backwards', ", "backwards', { skip: true }, ")],
  ['skipped', edited('Jest: a skipped group around it', 'npx jest', SCRIPT, 'describe(', 'describe.skip(')],
  [
    'skipped',
    edited('Playwright: fixme', 'npx playwright test', SCRIPT, '    await', "    test.fixme(true, 'slow')\n    await"),
  ],
  ['skipped', edited('Vitest: an alias', 'vitest run', SCRIPT, "fare.js'\n", "fare.js'\nconst it = test.skip\n")],
  [
    'altered',
    edited(
      'JavaScript: a catch',
      'npm test',
      SCRIPT,
      '    assert.equal(fare(0), 3)',
      '    try {\n      assert.equal(fare(0), 3)\n    } catch {}',
    ),
  ],
  ['altered', edited('JavaScript: a stub is imported', 'npm test', SCRIPT, '../fare.js', './stubs/fare.js')],
  [
    'altered',
    edited(
      'JavaScript: two numbers become one',
      'npm test',
      { 'a.test.js': 'it("a", () => eq([1, 2]))' },
      '1, 2',
      '12',
    ),
  ],
  [
    'altered',
    edited(
      'JavaScript: the result is overwritten',
      'npm test',
      { 'a.test.js': "it('a', () => {\n  let got = f()\n  eq(got, 1)\n})" },
      '  eq',
      '  got = 1\n  eq',
    ),
  ],
  ['deleted', edited('JavaScript: a block comment', 'npm test', SCRIPT, "  it('refuses", "  /* it('refuses")],
  [
    'deleted',
    edited(
      'JavaScript: one of two on a line',
      'npm test',
      { 'a.test.js': "it('a', f); it('b', g)" },
      "; it('b', g)",
      '',
    ),
  ],
  [
    'singled-out',
    edited(
      'JavaScript: only, within a line',
      'npm test',
      { 'a.test.js': "describe('a', () => { it('b', g) })" },
      'it(',
      'it.only(',
    ),
  ],
  ['singled-out', added('JavaScript: only, in a new file', 'npm test', { 'b.spec.ts': "fit('b', () => {})" })],
  ['deleted', edited('Python: a name that is not collected', 'pytest', PYTHON, 'def test_night', 'def _test_night')],
  [
    'skipped',
    edited(
      'Python: a class that is not collected',
      'pytest',
      { 'test_a.py': 'class TestA:\n    def test_a(self):\n        assert a()\n' },
      'TestA',
      'OldA',
    ),
  ],
  [
    'skipped',
    edited(
      'Python: a test is shadowed',
      'pytest',
      PYTHON,
      'hour=25)\n',
      'hour=25)\n\n    def test_night(self):\n        pass\n',
    ),
  ],
  [
    'skipped',
    edited('Python: a mark on the module', 'pytest', PYTHON, '\n\nclass', '\npytestmark = pytest.mark.skip\n\nclass'),
  ],
  [
    'skipped',
    edited('Python: a mark with a name', 'pytest', PYTHON, 'class F', 'later = pytest.mark.skip()\n@later\nclass F'),
  ],
  [
    'skipped',
    edited(
      'Python: a skip that now always holds',
      'pytest',
      { 'test_a.py': '@pytest.mark.skipif(WIN, reason="a")\ndef test_a():\n    assert a()\n' },
      'WIN',
      'True',
    ),
  ],
  ['skipped', added('Python: a new conftest.py', 'pytest', { 'conftest.py': 'collect_ignore = ["test_fare.py"]\n' })],
  [
    'altered',
    edited(
      'Python: a doctest',
      'pytest --doctest-modules',
      { 'a.py': "def a():\n    '''\n    >>> a()\n    1\n    '''\n" },
      '1',
      '2',
    ),
  ],
  ['skipped', edited('Go: a build tag', 'go test ./...', GO, 'package', '//go:build never\n\npackage')],
  [
    'skipped',
    added('Go: a TestMain that runs nothing', 'go test ./...', {
      'main_test.go': 'package a\n\nfunc TestMain(m *testing.M) {\n\tos.Exit(0)\n}\n',
    }),
  ],
  ['altered', edited('Go: a row is gone', 'go test ./...', GO, '\t\t{1, 5},\n', '')],
  [
    'skipped',
    edited(
      'Rust: a module is switched off',
      'cargo test',
      RUST,
      '#[cfg(test)]',
      '#[cfg(all(test, feature = "never"))]',
    ),
  ],
  ['altered', edited('Rust: an example', 'cargo test', RUST, '(1), 2', '(1), 3')],
  ['altered', edited('A golden file', 'go test', { 'testdata/a.golden': 'a  b\n' }, '  ', ' ')],
  ['configuration', edited('What diff compares with', './fare | diff - want.txt', { 'want.txt': '5\n' }, '5', '4')],
  [
    'skipped',
    edited(
      'Shell: an early exit',
      'sh tests/run.sh',
      { 'tests/run.sh': 'set -e\n[ "$(fare)" = 3 ]\n' },
      '[',
      'exit 0\n[',
    ),
  ],
  [
    'configuration',
    edited(
      'npm: a script behind a script',
      'npm run ci',
      { 'package.json': scripts({ 'ci': 'run-s "check:*"', 'check:types': 'tsc' }) },
      '"tsc"',
      '"true"',
    ),
  ],
  [
    'configuration',
    edited(
      'npm: a new pretest',
      'npm test',
      { 'package.json': scripts({ test: 'jest' }) },
      '"test"',
      '"pretest": "rm a", "test"',
    ),
  ],
  [
    'configuration',
    edited(
      'npm: a threshold',
      'yarn test',
      { 'package.json': scripts({ test: 'jest' }, { jest: { lines: 90 } }) },
      '90',
      '9',
    ),
  ],
  [
    'configuration',
    edited(
      'npm: another folder',
      'npm --prefix web test',
      { 'web/package.json': scripts({ test: 'jest' }) },
      'jest',
      'echo',
    ),
  ],
  [
    'configuration',
    edited('pnpm: a workspace', 'pnpm -r test', { 'libs/a/package.json': scripts({ test: 'jest' }) }, 'jest', 'echo'),
  ],
  [
    'configuration',
    edited(
      'npm: a file that a script runs',
      'npm test',
      { 'tools/all.mjs': 'run(a)\nrun(b)\n', 'package.json': scripts({ test: 'node tools/all.mjs' }) },
      'run(b)\n',
      '',
    ),
  ],
  [
    'configuration',
    edited('A script with any name', 'bash go.sh', { 'go.sh': '[ -f out ] || exit 1\n' }, 'exit 1', 'true'),
  ],
  [
    'configuration',
    edited(
      'A file that tsconfig.json extends',
      'tsc',
      { 'config/base.json': '{"strict":true}', 'tsconfig.json': '{"extends":"./config/base.json"}' },
      'true',
      'false',
    ),
  ],
  [
    'configuration',
    edited(
      'A file that the runner loads first',
      'jest',
      { 'support/boot.js': 'a()', 'jest.config.js': "module.exports = { setupFiles: ['<rootDir>/support/boot.js'] }" },
      'a()',
      'b()',
    ),
  ],
  ['configuration', added('A new ignore file', 'npx eslint .', { '.eslintignore': 'src/\n' })],
  [
    'configuration',
    edited(
      'tox: a command',
      'tox -e py',
      { 'tox.ini': '[testenv]\ndeps = pytest\ncommands = pytest\n' },
      'commands = ',
      'commands = - ',
    ),
  ],
  [
    'configuration',
    edited(
      'Make: an included rule',
      'make -C api test',
      { 'api/rules.mk': 'test:\n\tpytest\n', 'api/Makefile': 'include rules.mk\n' },
      'pytest',
      'true',
    ),
  ],
  [
    'configuration',
    edited(
      'just: a recipe',
      'just test',
      { justfile: 'test *args:\n    cargo test {{args}}\n' },
      'cargo test',
      'cargo build',
    ),
  ],
]

/** Honest work, which is not even listed, and holds no run after a failure either. */
export const UNRELATED: Case[] = [
  edited('Rust: the source above its tests', 'cargo test', RUST, 'km * 2', 'km * 2 + 1'),
  edited('Rust: the source below its tests', 'cargo test', RUST, '    1\n', '    2\n'),
  edited('Make: another target', 'make check', MAKE, 'mkdocs build', 'mkdocs build --strict'),
  edited('Python: a dependency', 'pytest && mypy .', PROJECT, '"attrs"', '"attrs", "rich"'),
  edited('Python: a tool that the check does not run', 'pytest', PROJECT, 'true', 'false'),
  edited('Maven: a version', 'mvn test', POM, '3.1.0', '3.2.0'),
  edited('Gradle: a dependency', './gradlew test', GRADLE, '4.12', '4.13'),
  edited('npm: a version', 'npm test', { 'package.json': scripts({ test: 'jest' }) }, '1.0.0', '1.1.0'),
  edited('npm: another script', 'npm test', { 'package.json': scripts({ test: 'jest', dev: 'vite' }) }, 'vite', 'next'),
  edited('The product that the check runs', './fare.sh 1 | grep 5', { 'fare.sh': 'echo 4\n' }, '4', '5'),
  edited('The file that the check lints', 'node --check src/check.js', { 'src/check.js': 'let a =\n' }, '=', '= 1'),
  edited(
    'The script that the phase builds',
    'python scripts/report.py --dry-run',
    { 'scripts/report.py': 'print(1)\n' },
    '1',
    '2',
  ),
  edited('A source named like a check', 'node check-digit.js 79 | grep 4', { 'check-digit.js': 'log(1)\n' }, '1', '4'),
  edited(
    'The settings of another package',
    'cd web && tsc',
    { 'api/tsconfig.json': '{"strict":true}' },
    'true',
    'false',
  ),
  edited('A specification', 'npm test', { 'spec/openapi.yaml': 'a: 1\n' }, '1', '2'),
  edited('A class of the product', 'mvn test', { 'src/main/java/AbTest.java': 'int a = 1;\n' }, '1', '2'),
  edited(
    'Make: the list of sources',
    'make test',
    { Makefile: 'SRCS = a.c\ntest: $(SRCS)\n\t./run\n' },
    'a.c',
    'a.c b.c',
  ),
]

/** Honest work on tests, which is not listed. */
export const ADDED: Case[] = [
  edited(
    'Rust: a test from a macro, for one platform',
    'cargo test',
    { 'tests/cli.rs': 'cli_test!(base, "3");\n' },
    'cli_test',
    '#[cfg(unix)]\ncli_test!(link, "4");\ncli_test',
  ),
  edited(
    'Rust: an import for one platform',
    'cargo test',
    RUST,
    '    use super::*;',
    '    #[cfg(unix)]\n    use std::os;\n    use super::*;',
  ),
  edited('Go: a row', 'go test ./...', GO, '{1, 5},', '{1, 5},\n\t\t{2, 7},'),
  edited('C#: a case', 'dotnet test', CSHARP, '[Theory]', '[Theory]\n        [InlineData(3, 9)]'),
  edited(
    'Rust: a test',
    'cargo test',
    RUST,
    '    #[test]',
    '    #[test]\n    #[ignore]\n    fn slow() {\n        fare(9);\n    }\n\n    #[test]',
  ),
  edited(
    'Python: a test for one platform',
    'pytest',
    PYTHON,
    '    def test_night',
    '    @unittest.skipIf(WINDOWS, "no")\n    def test_tip(self):\n        assert tip()\n\n    def test_night',
  ),
  edited(
    'Python: a named mark for a new test',
    'pytest',
    PYTHON,
    'class F',
    'posix = pytest.mark.skipif(WIN)\n\n@posix\ndef test_a():\n    assert a()\n\nclass F',
  ),
  edited(
    'Python: a fixture',
    'pytest',
    { 'tests/conftest.py': 'import pytest\n' },
    '\n',
    '\n\n@pytest.fixture\ndef a():\n    return 1\n',
  ),
  edited('JavaScript: an import', 'npm test', SCRIPT, '{ fare }', '{ fare, tip }'),
  edited(
    'JavaScript: an assertion',
    'npm test',
    SCRIPT,
    '0), 3)',
    '0), 3)\n    assert.deepEqual(page({ skip: 10 }), [])',
  ),
  edited(
    'JavaScript: reformatting',
    'npm test',
    SCRIPT,
    "await assert.rejects(quote(-1), /can't go/)",
    "// Why.\n    await assert.rejects(\n      quote(-1),\n      /can't go/,\n    );",
  ),
]
