// A check's commands on the real bash, and the logs that they leave.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { execute } from '../../../host/checks/execute.ts'
import { keepLog, readLog, removeLogs, sweepLogs } from '../../../host/checks/logs.ts'
import { joinChecks, LIMITS } from '../../../host/contract.ts'
import { strictScript, takeFailedLine } from '../../../host/dsh/session/strict-script.ts'
import { describeCheck } from '../../../host/prompts/runs/check-wording.ts'
import { project } from '../checkpoints/project.ts'

function setUp() {
  const { home, directory } = project({ 'web/inner': '' })
  const dsh = { home: () => home, warn: vi.fn() }
  const session = {
    location: () => ({ directory, project: directory }),
    shell: vi.fn(async (command, { env }) => {
      const options = { cwd: directory, env: { ...process.env, CI: '', ...env }, encoding: 'utf8' }
      const { status, stdout, stderr } = spawnSync('bash', ['-c', strictScript(command, 'bash')], options)
      const { text, line } = takeFailedLine(stderr)
      return { exitCode: status, failedLine: line, stdout: { text: stdout }, stderr: { text } }
    }),
  }
  const order = { owner: 'run', timeoutMs: 60_000, signal: new AbortController().signal }
  return { dsh, session, directory, run: (...parts) => execute(dsh, session, joinChecks(parts) || '---', order) }
}

describe('a check’s commands', () => {
  test('each begin in the executor’s directory, with CI set', async () => {
    const result = await setUp().run('cd web; NAME=a; ls; exit 0', 'ls; echo "$CI$NAME"')
    expect(result).toMatchObject({ outcome: 'passed', exitCode: 0, cut: false })
    expect(result.output).toBe('$ cd web; NAME=a; ls; exit 0\ninner\n$ ls; echo "$CI$NAME"\nweb\ntrue')
    expect(result.culprit).toBeUndefined()
  })

  test('stop at the first failure, which is named with its line', async () => {
    const { run, directory } = setUp()
    const result = await run('echo fine', 'echo 坏\n  (exit 3)\ntouch later', 'touch later')
    expect(result).toMatchObject({ outcome: 'failed', exitCode: 3, output: '坏' })
    expect(result.culprit).toEqual({ number: 2, count: 3, line: 2, text: '(exit 3)' })
    expect(existsSync(join(directory, 'later'))).toBe(false)
    expect(readFileSync(result.log.path, 'utf8')).toMatch(/^\$ echo fine\nfine\n\$ echo 坏[^]*\n坏\n$/)
    expect(describeCheck(result, 'en')).toContain('line 2 of command 2 of 3:\n"""\n(exit 3)\n"""')
    expect(describeCheck(result, 'zh')).toContain('第 2 条的第 2 行：\n"""\n(exit 3)\n"""')
  })

  test.each([
    [['false'], undefined],
    [['true', 'npm-tset'], { number: 2, count: 2, text: 'npm-tset' }],
    [['# why\n\nfalse\ntrue'], { number: 1, count: 1, line: 3, text: 'false' }],
    [['for n in 1; do\n  false\ndone'], { number: 1, count: 1, line: 2, text: 'false' }],
    [['(false; true) || true\nexit 3'], undefined],
  ])('%j are blamed as %j', async (parts, culprit) => {
    const result = await setUp().run(...parts)
    expect(result.exitCode).toBeGreaterThan(0)
    expect(result.culprit).toEqual(culprit)
  })

  test.each([
    [['echo "# pass 0"', 'echo built'], true],
    [['echo "# pass 0"', 'echo "# pass 2" >&2'], undefined],
    [['echo "# pass 0"', 'false'], undefined],
    [['echo built'], undefined],
  ])('%j passed without a test: %s', async (parts, noTests) => {
    expect((await setUp().run(...parts)).noTests).toBe(noTests)
  })

  test('share one time limit', async () => {
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => void vi.useRealTimers())
    const { run, session } = setUp()
    const shell = session.shell.getMockImplementation()
    session.shell.mockImplementation((...args) => (vi.advanceTimersByTime(35_000), shell(...args)))
    expect(await run('true', 'true', 'true')).toMatchObject({ outcome: 'timeout', culprit: { number: 3 } })
    expect(session.shell.mock.calls.map(([, { timeoutMs }]) => timeoutMs)).toEqual([60_000, 25_000])
  })

  test('do not pass if there are only dividers', async () => {
    expect((await setUp().run()).outcome).not.toBe('passed')
  })

  test('lose their colours and carriage returns', async () => {
    expect(
      (
        await setUp().run(
          String.raw`printf '\033[1;31m\033]8;;file:///a\033\\失\033]8;;\007败\033(B\033[0m\r\n1%%\r2%%\r\n'`,
        )
      ).output,
    ).toBe('失败\n1%\n2%')
  })
})

describe('a log', () => {
  test('has the whole output of each try, and the executor is told where', async () => {
    const { run, dsh } = setUp()
    const failed = await run('seq 5000; false')
    await run('echo mended')
    expect(await readLog(dsh, 'run', failed.log.id)).toBe(Array.from({ length: 5000 }, (_, n) => `${n + 1}\n`).join(''))
    expect(describeCheck(failed, 'en')).toContain(`The whole output is in the file ${JSON.stringify(failed.log.path)}`)
    await expect(readLog(dsh, 'other', failed.log.id)).rejects.toThrow('check-log-gone')
  })

  test('says so if DSH lost its beginning', async () => {
    const { run, session } = setUp()
    session.shell.mockResolvedValue({ exitCode: 1, stdout: { text: 'end', truncated: true }, stderr: { text: '' } })
    const result = await run('a')
    expect(result).toMatchObject({ output: '[…]\nend', cut: true, log: { truncated: true } })
    expect(describeCheck(result, 'en')).toContain('too long to keep whole')
  })

  test('that cannot be written changes no result', async () => {
    const { run, dsh } = setUp()
    writeFileSync(join(dsh.home(), 'great-plan'), '')
    const { outcome, output, log } = await run('echo fine')
    expect([outcome, output, log, dsh.warn.mock.calls.length]).toEqual(['passed', 'fine', undefined, 1])
  })

  test('that is too large for a browser is refused with its path', async () => {
    const { dsh } = setUp()
    const { id, path } = await keepLog(dsh, 'run', 'x'.repeat(LIMITS.checkLogBytes + 1))
    await expect(readLog(dsh, 'run', id)).rejects.toMatchObject({
      failure: { code: 'check-log-too-large', limit: 16, detail: path },
    })
  })

  test('makes way for newer ones once a run’s logs are too large', async () => {
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => void vi.useRealTimers())
    const { dsh } = setUp()
    const logs = []
    for (const text of ['aaaa', 'bbbb', 'cccc']) {
      vi.advanceTimersByTime(1)
      logs.push(await keepLog(dsh, 'run', text, 10))
    }
    expect(logs.map(({ path }) => existsSync(path))).toEqual([false, true, true])
  })

  test('goes with its owner, and with no other', async () => {
    const { dsh } = setUp()
    const logs = await Promise.all(['removed', '../swept', 'kept'].map(owner => keepLog(dsh, owner, 'text')))
    const left = () => logs.map(({ path }) => existsSync(path))
    await removeLogs(dsh, 'removed')
    expect(left()).toEqual([false, true, true])
    await sweepLogs(dsh, () => ['kept'])
    expect(left()).toEqual([false, false, true])
  })
})
