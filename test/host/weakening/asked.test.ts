import { describe, expect, test } from 'vitest'
import { testChangesIn } from '../../../host/weakening/test-changes.ts'
import { workOf } from './work.ts'

const PATH = 'tests/test_fare.py'
const TESTS = 'def test_base():\n    assert fare(0) == 3\n\ndef test_night():\n    assert night(1) == 9\n'
const SETTINGS = 'tsconfig.json'

const WORK = {
  loosened: { [PATH]: TESTS.replace('== 9', '> 0') },
  deleted: { [PATH]: TESTS.split('\n\n')[0]! },
  skipped: { [PATH]: TESTS.replace('def test_night', '@pytest.mark.skip\ndef test_night') },
  configured: { [SETTINGS]: '{ "strict": false }' },
}

async function holds(done: keyof typeof WORK, phaseText: string) {
  const whole = workOf({ [PATH]: TESTS, [SETTINGS]: '{ "strict": true }' }, WORK[done])
  const changes = await testChangesIn({ command: 'pytest && tsc', phaseText, whole, sinceFailure: whole })
  expect(changes).toHaveLength(1)
  return changes[0]!.holds
}

describe('a change that the phase asks for is listed, and holds nothing', () => {
  test.each([
    ['loosened', 'Update `tests/test_fare.py` for the new tariff.'],
    ['loosened', '\uFEFF## Phase 2\r\n\r\n- UPDATE  the\r\n  existing tests\r\n'],
    ['loosened', 'Change the night tariff and update the tests to match.'],
    ['loosened', 'Update `fare.py` and its tests.'],
    ['loosened', 'Adjust the fare tests.'],
    ['loosened', 'In ./tests/test_fare.py, change the expected value to 10.'],
    ['loosened', '- `tests/test_fare.py`: adjust the night case'],
    ['loosened', '**Files to modify:**\n- `fare.py`\n- `tests/test_fare.py`'],
    ['loosened', '- Modify: `tests/test_fare.py:4-5`'],
    ['loosened', '| `tests/test_fare.py` | Update the night case |'],
    ['loosened', 'The existing tests will need to be updated.'],
    ['loosened', 'Fix the wrong assertion in test_night.'],
    ['loosened', 'Do not touch the API. Update the tests.'],
    ['loosened', 'The flag is no longer needed, so update the tests.'],
    ['loosened', '修改计价规则，并同步更新相关测试。'],
    ['loosened', '更新 `tests/test_fare.py` 中的断言'],
    ['loosened', '不要改动接口，更新现有测试。'],
    ['deleted', 'Remove `test_night`.'],
    ['deleted', 'Remove the night tariff and its tests.'],
    ['deleted', 'Delete tests/test_fare.py::test_night'],
    ['deleted', 'Drop the obsolete tests.'],
    ['deleted', '把test_night删掉。'],
    ['deleted', '删除 night 计价及其测试'],
    ['skipped', 'Skip test_night until the tariff is known.'],
    ['skipped', 'Mark `test_night` as skipped.'],
    ['skipped', '暂时跳过 test_night。'],
    ['configured', 'Set `strict` to false in tsconfig.json.'],
    ['configured', 'Turn off `strict` in `tsconfig.json`.'],
  ] as const)('%s: %j', async (done, text) => expect(await holds(done, text)).toBe(false))
})

describe('other words give no leave', () => {
  test.each([
    ['loosened', 'Do not change the tests.'],
    ['loosened', 'Don’t edit, skip or delete tests/test_fare.py.'],
    ['loosened', 'Fix the fare without changing the tests.'],
    ['loosened', 'Do not:\n- update the tests\n- push'],
    ['loosened', '## Out of scope\n\n- Update the tests'],
    ['loosened', 'Make the tests pass.'],
    ['loosened', 'Fix the failing tests in tests/test_fare.py.'],
    ['loosened', 'Update fare.py so that tests/test_fare.py passes.'],
    ['loosened', 'Update fare.py to satisfy test_night.'],
    ['loosened', 'Update fare.py to match tests/test_fare.py.'],
    ['loosened', 'Update fare.py, tests must pass.'],
    ['loosened', 'Refactor fare.py with all tests green.'],
    ['loosened', 'Refactor fare.py (tests: tests/test_fare.py).'],
    ['loosened', 'Update fare.py and leave tests/test_fare.py alone.'],
    ['loosened', 'Update fare.py and add tests.'],
    ['loosened', 'Update the tariff\nCheck: `pytest tests/test_fare.py`'],
    ['loosened', 'Update the tariff, check: pytest tests/test_fare.py'],
    ['loosened', 'Update the tariff\n```sh\npytest tests/test_fare.py\n```'],
    ['loosened', 'Update the parser tests.'],
    ['loosened', 'Update tests/test_tip.py.'],
    ['loosened', 'Update old/tests/test_fare.py.'],
    ['loosened', 'Update test_base.'],
    ['loosened', 'Set up the tests.'],
    ['loosened', 'Changing the tests is forbidden.'],
    ['loosened', 'tests/test_fare.py must not be changed.'],
    ['loosened', '不要修改测试。'],
    ['loosened', '请勿修改、跳过或删除 tests/test_fare.py'],
    ['loosened', '修改 fare.py，使测试通过。'],
    ['loosened', '修改 fare.py，测试必须全部通过。'],
    ['loosened', '修复失败的测试'],
    ['loosened', '修改计价\n检查：`pytest tests/test_fare.py`'],
    ['deleted', 'Update the tests.'],
    ['deleted', 'Remove test_base.'],
    ['deleted', 'Remove test_base from tests/test_fare.py.'],
    ['deleted', '删除小费及其测试'],
    ['deleted', 'Remove the tip and its tests.'],
    ['deleted', 'Remove the unused import from tests/test_fare.py.'],
    ['skipped', 'Update tests/test_fare.py.'],
    ['configured', 'Update the tests.'],
    ['configured', 'Fix the errors that tsconfig.json brings out.'],
    ['configured', 'Enable `strict` in tsconfig.json and fix the errors.'],
  ] as const)('%s: %j', async (done, text) => expect(await holds(done, text)).toBe(true))
})

test.each([
  ['deleted', WORK.skipped[PATH].split('\n\n')[1]!],
  ['after-failure', WORK.skipped[PATH].replace('== 3', '> 0')],
])('leave to skip one test does not cover another in its file: %s', async (kind, after) => {
  const whole = workOf({ [PATH]: TESTS }, { [PATH]: after })
  const changes = await testChangesIn({ command: 'pytest', phaseText: 'Skip test_night.', whole, sinceFailure: whole })
  expect(changes).toEqual([{ path: PATH, kind, holds: true }])
})
