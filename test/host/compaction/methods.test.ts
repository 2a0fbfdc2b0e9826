import { describe, expect, it } from 'vitest'
import { startHost } from './host.ts'

const big = (label = 'x', chars = 3000) => label.repeat(chars / label.length)

async function run(steps, build) {
  const host = await startHost()
  host.session.user('Go')
  const built = build(host.session)
  await host.configure(steps)
  await host.automatic()
  return {
    ...host,
    built,
    results: host.session
      .context()
      .filter(message => message.callId)
      .map(message => message.text),
  }
}

describe('trim', () => {
  it('adds a recall id only when asked', async () => {
    const build = session => session.reply('', { output: big('x', 9000) }, { output: big('y', 8192) })
    const trimmed = `${big('x', 4096)}[middle pruned]${big('x', 1024)}`
    expect((await run({ trim: {} }, build)).results).toEqual([trimmed, big('y', 8192)])
    const { results, built } = await run({ trim: { includeRecallId: true } }, build)
    expect(results[0]).toBe(`[compacted: the middle is hidden. restore_context id: r${built.results[0]}]\n${trimmed}`)
  })

  it('leaves the original’s id to a later pass', async () => {
    const host = await run({ trim: {} }, session => session.reply('', { output: big('x', 9000) }))
    host.session.reply('Done.')
    await host.configure({ bulky: { keepRecent: 0 } })
    await host.automatic()
    expect(host.session.text()).toContain(`id: r${host.built.results[0]}]`)
  })
})

describe('bulky outputs', () => {
  it('spares small, recent and protected results, whatever the letter case', async () => {
    const { results, built } = await run(
      { bulky: { keepRecent: 1, protectedTools: ' Grep ，todo_write' } },
      session => {
        const first = session.reply('', { output: big() }, { output: 'small' }, { name: 'grep', output: big('g') })
        session.reply('', { output: big('n') })
        return first
      },
    )
    expect(results).toEqual([
      `[compacted: 3000 characters of output hidden. restore_context id: r${built.results[0]}]`,
      'small',
      big('g'),
      big('n'),
    ])
  })

  it('leaves restored content for ten call groups', async () => {
    const host = await run({ bulky: { keepRecent: 0 } }, session => {
      session.reply('', { name: 'restore_context', output: big('r') })
      session.filler(9)
    })
    expect(host.results[0]).toBe(big('r'))
    host.session.filler(1)
    await host.automatic()
    expect(host.session.text()).not.toContain(big('r'))
  })

  it('leaves an answer that came through a program', async () => {
    const { results } = await run({ bulky: { keepRecent: 0 } }, session =>
      session.reply('', { name: 'run_code', args: { code: 'return tools.ask_user_question({})' }, output: big() }),
    )
    expect(results).toEqual([big()])
  })
})

describe('duplicates and errors', () => {
  it('keeps the latest successful one of equal calls, whatever the key order', async () => {
    const { results } = await run({ duplicates: {} }, session => {
      session.reply('', { args: { a: 1, b: { c: 1, d: 2 } }, output: big('1') }, { args: { a: 2 }, output: big('o') })
      session.reply('', { args: { b: { d: 2, c: 1 }, a: 1 }, output: big('2') })
      session.reply('', { args: { a: 1, b: { c: 1, d: 2 } }, output: 'gone', isError: true })
    })
    expect(results).toEqual([expect.stringContaining('the same call was made again later'), big('o'), big('2'), 'gone'])
  })

  it('folds a failed call after the given turns, keeping its prose and error', async () => {
    const host = await run({ duplicates: { errorTurns: 2 } }, session => {
      const failed = session.reply('Editing.', {
        name: 'edit',
        args: { file_path: 'a.ts', old: big() },
        output: 'No match',
        isError: true,
      })
      session.user('Again')
      session.filler(3)
      return failed
    })
    expect(host.results[0]).toBe('No match')
    host.session.user('And again')
    host.session.filler(1)
    await host.automatic()
    expect(host.session.text()).toContain(`Editing.\n[c${host.built.seq}: edit a.ts (failed: No match)]`)
  })

  it('hides a superseded read only when asked', async () => {
    const build = session => {
      session.reply('', { args: { file_path: 'a' }, output: big('a') }, { args: { file_path: 'b' }, output: big('b') })
      session.reply(
        '',
        { name: 'edit', args: { file_path: 'a' }, output: 'ok' },
        { name: 'edit', args: { file_path: 'b' }, output: 'no', isError: true },
      )
    }
    expect((await run({ duplicates: {} }, build)).results[0]).toBe(big('a'))
    const { results } = await run({ duplicates: { supersededReads: true } }, build)
    expect(results.slice(0, 2)).toEqual([expect.stringContaining('the file was changed later'), big('b')])
  })
})

describe('fold', () => {
  it('makes one message of adjacent groups, and stops at the user', async () => {
    const { session, built } = await run({ fold: { keepRecent: 1 } }, session => {
      const groups = [
        session.reply(
          'First,\r\n看看。',
          { args: { file_path: 'a.ts' }, output: big() },
          { name: 'bash', args: { command: 'ls\n-l' }, output: big() },
        ),
        session.reply('', { name: 'grep', args: { pattern: 'todo', path: 'src' }, output: big() }),
      ]
      session.user('Wait')
      session.reply('', { output: big() })
      session.filler(1)
      return groups
    })
    const context = session.context()
    expect(context.map(message => message.type)).toEqual([
      'system/message',
      'user/message',
      'user/message',
      'user/message',
      'user/message',
      'assistant/message',
      'tool/result',
    ])
    expect(context[2].text).toMatch(/^\[compacted/)
    expect(context[2].text).toContain(
      `]\nFirst,\r\n看看。\n[c${built[0].seq}: read a.ts; bash]\n[c${built[1].seq}: grep todo]`,
    )
  })
})

describe('a folded line', () => {
  it('names a file in full once, counts equal calls, and gives the start of a command that nothing describes', async () => {
    const on = (name, file_path) => ({ name, args: { file_path }, output: big() })
    const { session } = await run({ fold: { keepRecent: 0 } }, session => {
      session.reply(
        '',
        on('read', 'src/a.ts'),
        on('read', 'src/b.ts'),
        on('edit', 'src/a.ts'),
        on('edit', 'src/a.ts'),
        on('edit', 'src/a.ts'),
      )
      session.reply('', on('read', 'test/a.ts'), {
        name: 'bash',
        args: { command: 'cd /project && ls\n-l' },
        output: big(),
      })
      session.reply('Done.')
    })
    expect(session.text().match(/(?<=^\[c\d+: ).*(?=\]$)/gm)).toEqual([
      'read src/a.ts; read src/b.ts; edit a.ts; edit ×2',
      'read test/a.ts; bash ls -l',
    ])
  })
})

describe('output that the model has not read yet', () => {
  const build = session => session.reply('', { args: {}, output: big() }, { args: {}, output: big() })
  it.each([
    { bulky: { keepRecent: 0 } },
    { fold: { keepRecent: 0 } },
    { duplicates: {} },
    { trim: { thresholdChars: 1000 } },
  ])('stays under %j, until the model replies', async steps => {
    const host = await run(steps, build)
    expect(host.results).toEqual([big(), big()])
    const tokens = host.session.tokens()
    host.session.reply('Read.')
    await host.automatic()
    expect(host.session.tokens()).toBeLessThan(tokens - 500)
  })
})

describe('the order', () => {
  it('gives a result to the first step that takes it', async () => {
    const build = session => {
      session.reply('', { args: {}, output: big() })
      session.reply('', { args: {}, output: big() })
    }
    const [bulky, duplicates] = [{ keepRecent: 1 }, {}]
    expect((await run({ bulky, duplicates }, build)).results[0]).toContain('characters of output hidden')
    expect((await run({ duplicates, bulky }, build)).results[0]).toContain('the same call')
  })
})

describe('Instant', () => {
  it('runs disabled steps, counts one long turn in call groups, and writes a run once', async () => {
    const { session, instant } = await startHost()
    session.user('Plan it')
    for (let index = 0; index < 30; index++) session.reply('', { output: big('x', 20_000), isError: index === 7 })
    session.submitPlan()
    const length = session.seq
    const { before, after } = await instant()
    expect(after / before).toBeLessThan(0.06)
    // One fold, then the six recent results.
    expect(
      session.log
        .slice(length)
        .filter(event => event.surfaceOp)
        .map(event => event.type),
    ).toEqual(['user/message', ...Array(6).fill('tool/result')])
    expect(
      session
        .context()
        .filter(message => message.callId)
        .every(message => /^\[compacted.*id: r\d+/.test(message.text)),
    ).toBe(true)
  })

  it('writes nothing below the minimum saving', async () => {
    const { session, instant, configure } = await startHost()
    session.user('Plan it')
    session.reply('', { output: big() })
    session.filler(3)
    session.submitPlan()
    await configure({}, { minSavingTokens: 800 })
    const length = session.seq
    const { before, after } = await instant()
    expect([after, session.seq]).toEqual([before, length])
    await configure({}, { minSavingTokens: 700 })
    expect((await instant()).after).toBeLessThan(before)
  })

  it.each(['turn/end', 'compaction/start'])('refuses after %s, writing nothing', async type => {
    const { session, instant } = await startHost()
    session.user('Plan it')
    session.reply('', { output: big('x', 20_000) })
    session.submitPlan()
    const { seq } = session.append(type, {})
    await expect(instant()).rejects.toMatchObject({ failure: { code: 'compaction-busy' } })
    expect(session.seq).toBe(seq + 1)
  })
})
