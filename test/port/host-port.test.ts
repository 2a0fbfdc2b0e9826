/** What the core may rely on, asked of the adapter of the DSH that is running. */
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import type { Host } from '../../host/dsh/connect.ts'
import type { Session as PortSession } from '../../host/dsh/port.ts'
import { CODE_PRESET } from '../dsh/choices.ts'
import { Dsh } from '../dsh/dsh.ts'
import { occurrences } from '../dsh/outcome.ts'
import { APPROVAL, call, explore, MARKER, PLAN, submitPlan, SUMMARY } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { until } from '../dsh/until.ts'

type Inside = Host & { ctx: any; kept: any; session: PortSession }

const PRO = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
const AWKWARD = '/goal {{model}} 计划 🚀\r\n  last line  '
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

const dsh = new Dsh({
  greatPlan: false,
  patch: [{ insert: [{ id: 'port-probe', name: join(import.meta.dirname, 'probe.ts') }] }],
})
let source: Session

/** Runs `work` inside the host, so it can use nothing from this file but `argument`. */
async function inside<T>(work: (host: Inside, argument: any) => T, argument?: unknown, sessionId = source.id) {
  const { value, error } = await dsh.api.ask('probe', { source: String(work), sessionId, argument })
  if (error !== undefined) throw new Error(error)
  return value as Awaited<T>
}

const entries = async (type: string): Promise<any[]> =>
  (await inside(({ session }) => session.entries())).filter(entry => entry.type === type)
const cardCloses = () =>
  until('the card to close', () => !dsh.api.questions().some(({ sessionId }) => sessionId === source.id))

beforeAll(async () => {
  await dsh.install()
  await dsh.start()
})
afterAll(() => dsh.dispose())
beforeEach(async () => {
  dsh.model.reset()
  source = await dsh.session()
})

test('lacks nothing', async () => {
  expect(await inside(({ dsh, storageGaps }) => [...dsh.unavailable(), ...storageGaps])).toEqual([])
})

test('opens no session that does not exist', async () => {
  expect(await inside(async ({ dsh }) => (await dsh.open('session-absent')) === undefined)).toBe(true)
})

describe('the log', () => {
  test('holds what the user typed, exactly, and no injected context', async () => {
    await source.chat(AWKWARD)
    const { callId } = await source.plan({ request: '先看 README' })
    expect((await entries('message')).map(entry => entry.message.text)).toEqual([AWKWARD, '先看 README'])
    expect(await entries('plan-mode')).toMatchObject([{ active: true }])
    expect(await entries('plan')).toMatchObject([{ callId, rootCallId: callId, plan: PLAN }])
  })

  test('tells feedback, a dismissal and an approval apart', async () => {
    await source.plan()
    dsh.model.queue({ sessionId: source.id }, submitPlan('# Second'))
    await source.answer([], `${APPROVAL}\n不要改数据库`)
    await source.review('# Second')
    await source.dismiss()
    dsh.model.queue({ sessionId: source.id }, submitPlan('# Third'))
    await source.send('Go on.')
    await source.review('# Third')
    await source.approve()
    await source.executed()
    expect((await entries('verdict')).map(({ approved, feedback }) => [approved, feedback])).toEqual([
      [false, `${APPROVAL}\n不要改数据库`],
      [false, ''],
      [true, ''],
    ])
  })

  test('pairs answers with their questions', async () => {
    const questions = [{ id: 'db', question: 'Which database?', options: [{ label: 'SQLite' }, { label: 'Postgres' }] }]
    dsh.model.queue({ sessionId: source.id }, call('ask_user_question', { questions }))
    await source.send('Ask me.')
    await source.answer(['SQLite'])
    await source.idle()
    expect(await entries('answers')).toMatchObject([{ answers: [{ question: 'Which database?', text: 'SQLite' }] }])
  })

  test('finds a plan that was submitted from inside a code run', async () => {
    source = await dsh.session({ preset: CODE_PRESET })
    const code = `return await tools.exit_plan_mode(${JSON.stringify({ plan: PLAN })})`
    dsh.model.queue({ sessionId: source.id }, call('run_code', { code, description: 'Submit the plan' }), {
      text: 'Done.',
    })
    await source.command('/plan Plan it.')
    const { callId } = await source.review()
    expect(await entries('plan')).toMatchObject([{ rootCallId: callId, plan: PLAN }])
    expect(await inside(async ({ session }) => (await session.review())!.approve())).toBe(true)
    await source.idle()
    expect(await entries('verdict')).toMatchObject([{ approved: true }])
  })
})

describe('a review', () => {
  test('is absent before there is a plan', async () => {
    await source.chat('Hello.')
    expect(await inside(async ({ session }) => (await session.review()) === undefined)).toBe(true)
  })

  test('is approved once, closes its card, and takes a note to the first request', async () => {
    await source.plan()
    expect(
      await inside(async ({ session }) => {
        const review = (await session.review())!
        const first = await review.approve()
        session.inject({ deliveryId: 'great-plan-note', text: 'Skip step 3.' })
        return [first, await review.approve(), await review.claim()]
      }),
    ).toEqual([true, false, false])
    await cardCloses()
    const first = await source.executed()
    expect([first.planMode, occurrences(first.text, 'Skip step 3.'), source.marker()]).toEqual([false, 1, MARKER])
  })

  test('once claimed, makes no more requests and leaves queued messages queued', async () => {
    await source.plan()
    await source.send('Queued.')
    await source.call('prompt', { mode: 'steer', content: [{ type: 'text', text: 'Steered.' }] })
    const requests = source.requests().length
    expect(await inside(async ({ session }) => (await session.review())!.claim())).toBe(true)
    await cardCloses()
    await source.idle()
    expect(source.requests()).toHaveLength(requests)
    expect(await inside(({ session }) => [session.inPlanMode(), ...session.queued().map(({ text }) => text)])).toEqual([
      true,
      'Steered.',
      'Queued.',
    ])
    expect(
      await inside(({ session }) => {
        session.withdraw(session.queued()[0]!.id)
        return session.queued().map(({ text }) => text)
      }),
    ).toEqual(['Queued.'])
  })

  test('that the native Approve has won cannot be claimed, and its execution goes on', async () => {
    await source.plan()
    await inside(async ({ session, kept }) => {
      kept.review = await session.review()
    })
    await source.approve()
    expect(await inside(async ({ kept }) => [await kept.review.claim(), await kept.review.approve()])).toEqual([
      false,
      false,
    ])
    await source.executed()
    expect(source.marker()).toBe(MARKER)
  })

  test('that the user has stopped cannot be approved', async () => {
    await source.plan()
    await inside(async ({ session, kept }) => {
      kept.review = await session.review()
    })
    await source.call('cancel')
    expect(await inside(({ kept }) => kept.review.approve())).toBe(false)
    await source.idle()
    expect(await inside(async ({ session }) => [(await session.review()) === undefined, session.inPlanMode()])).toEqual(
      [true, true],
    )
  })

  test('while held, keeps a native Approve from the next step, and is absent only once its verdict is logged', async () => {
    await source.plan()
    const requests = source.requests().length
    await inside(async ({ session, kept }) => {
      void (await session.review())!.hold(
        () =>
          new Promise(resolve => {
            kept.release = resolve
          }),
      )
    })
    await source.approve()
    const asked = inside(async ({ session }) => [
      (await session.review()) === undefined,
      session.entries().some(({ type }) => type === 'verdict'),
    ])
    await sleep(150)
    expect(source.requests()).toHaveLength(requests)
    await inside(({ kept }) => kept.release())
    expect(await asked).toEqual([true, true])
    await source.executed()
  })
})

describe('a model', () => {
  test('chosen during a review runs the plan, and the saved default stays', async () => {
    const savedDefault = () => inside(({ ctx }) => ctx.get('agentDefaultModel').currentSelection())
    const before = await savedDefault()
    await source.plan()
    expect((await inside(({ session }) => session.model())).model).toBe(before.model)
    const choice = { ...PRO, effort: 'max' }
    expect(await inside(({ session }, choice) => session.selectModel(choice).then(session.model), choice)).toEqual(
      choice,
    )
    await source.approve()
    expect(await source.executed()).toMatchObject({ model: PRO.model, effort: 'max' })
    expect(await savedDefault()).toEqual(before)
  })

  test('chosen without an effort drops the earlier effort', async () => {
    await inside(({ session }, choice) => session.selectModel(choice), { ...PRO, effort: 'off' })
    await source.chat('One.')
    await inside(({ session }, choice) => session.selectModel(choice), PRO)
    await source.chat('Two.')
    expect(source.requests().map(({ effort }) => effort)).toEqual(['off', 'high'])
  })

  test.each([
    { provider: 'nobody', model: 'none' },
    { ...PRO, effort: 'absurd' },
  ])('%o is refused, changing nothing', async choice => {
    const before = await inside(({ session }) => session.model())
    await expect(inside(({ session }, choice) => session.selectModel(choice), choice)).rejects.toThrow(
      /nobody|none|absurd|available model/,
    )
    expect(await inside(({ session }) => session.model())).toEqual(before)
  })

  test('is listed with its efforts and window', async () => {
    const { providers } = await inside(({ dsh }) => dsh.catalog())
    expect(providers.find(({ id }) => id === PRO.provider)!.models.find(({ id }) => id === PRO.model)).toMatchObject({
      efforts: ['off', 'low', 'high', 'max'].map(id => ({ id })),
      contextWindow: expect.any(Number),
    })
  })
})

describe('a new session', () => {
  const create = (preset: string | null = null) =>
    inside(
      async ({ dsh, session }, preset) =>
        (await dsh.create({ sessionId: `session-${crypto.randomUUID()}`, location: session.location(), preset })).id,
      preset,
    ).then(id => source.sibling(id))

  test('has the location, preset and title that it is given, and is not in plan mode', async () => {
    await source.plan()
    const target = await create('minimal')
    const { id: workspaceId, path } = source.workspace
    expect(
      await inside(
        async ({ session }) => {
          await session.rename('标题 one')
          await session.flush()
          return [session.location(), session.preset(), session.inPlanMode(), session.running()]
        },
        null,
        target.id,
      ),
    ).toEqual([{ directory: path, project: path, workspaceId }, 'minimal', false, false])
    expect(target.events('session/title').at(-1)!.data.title).toBe('标题 one')
  })

  test('can stand outside any workspace', async () => {
    const location = { directory: dsh.home, project: dsh.home, workspaceId: null }
    expect(
      await inside(
        async ({ dsh }, location) =>
          (await dsh.create({ sessionId: `session-${crypto.randomUUID()}`, location, preset: null })).location(),
        location,
      ),
    ).toEqual(location)
  })

  test('is refused for a preset that does not exist', async () => {
    await expect(create('absent')).rejects.toThrow(/preset/)
  })

  test('takes a message exactly, and a paused goal neither stops that turn nor adds one', async () => {
    const target = await create()
    const { reached, release } = dsh.model.hold({ sessionId: target.id })
    expect(
      await inside(
        async ({ session }, text) => {
          await session.send({ deliveryId: 'great-plan-1', text, images: [] })
          return session.running()
        },
        AWKWARD,
        target.id,
      ),
    ).toBe(true)
    await reached
    await inside(({ session }) => session.storePausedGoal('Record the marker'), null, target.id)
    release()
    await target.idle()
    await sleep(150)
    expect(target.requests().map(request => request.messages.some(({ text }) => text === AWKWARD))).toEqual([true])
    expect(target.events('turn/end').map(({ data }) => data.reason.kind)).toEqual(['completed'])
    expect(target.events('goal/change').at(-1)!.data.goal).toMatchObject({
      objective: 'Record the marker',
      phase: 'paused',
    })
    expect(
      await inside(({ session }) => session.entries().filter(({ type }) => type === 'message'), null, target.id),
    ).toMatchObject([{ message: { text: AWKWARD, deliveryId: 'great-plan-1' } }])
  })

  test('takes the images of another', async () => {
    const vision = await inside(
      async ({ dsh }) =>
        (await dsh.catalog()).providers.flatMap(({ id, models }) =>
          models.filter(model => model.takesImages).map(model => ({ provider: id, model: model.id })),
        )[0],
    )
    const target = await create()
    for (const { id } of [source, target])
      await inside(({ session }, vision) => session.selectModel(vision), vision, id)
    await source.chat('Look.', [{ mediaType: 'image/png', data: PIXEL, name: '图.png' }])
    const [
      {
        message: { images },
      },
    ] = await entries('message')
    expect(images).toMatchObject([{ name: '图.png' }])
    expect(await inside(({ session }) => session.hasImages())).toBe(true)
    expect(await inside(({ dsh }, image) => dsh.readImage(image), images[0])).toEqual({
      mediaType: 'image/png',
      data: PIXEL,
    })

    await inside(
      ({ session }, images) => session.send({ deliveryId: 'great-plan-2', text: 'Again.', images }),
      images,
      target.id,
    )
    const request = await dsh.model.first({ sessionId: target.id })
    expect(request.messages.flatMap(message => message.images)).toEqual([PIXEL])
    await target.idle()
  })

  test('costs less under the Minimal preset', async () => {
    await source.plan()
    const [standard, minimal] = await inside(({ session }) =>
      Promise.all(['standard', 'minimal'].map(session.startingTokens)),
    )
    expect(minimal).toBeGreaterThan(0)
    expect(minimal).toBeLessThan(standard!)
  })
})

test('sets a permission exactly, named or not', async () => {
  const { named, fallback, initial } = await inside(({ dsh, session }) => ({
    named: dsh.permissions(),
    fallback: dsh.defaultPermission(),
    initial: session.permission(),
  }))
  expect(initial).toEqual(fallback)
  expect(named.map(({ id }) => id)).toEqual(
    expect.arrayContaining(['read-only', 'workspace-write', 'danger-full-access']),
  )
  for (const permission of [...named, { id: 'custom', sandbox: 'read-only', approval: 'never' }]) {
    expect(
      await inside(({ session }, permission) => {
        session.setPermission(permission)
        return session.permission()
      }, permission),
    ).toEqual(permission)
  }
})

describe('compaction', () => {
  const planEntry = async () => (await entries('plan'))[0]

  test('during a review summarizes on the planning model, and spares the plan and the system prompt', async () => {
    await source.plan({ steps: [explore(7000)] })
    const [plan, planner] = [await planEntry(), source.requests()[0]!]
    const logged = await inside(({ session }) => session.entries())
    const [before, after] = await inside(
      async ({ session }, { plan, model }) => {
        await session.selectModel(model)
        const before = await session.contextSize(plan)
        await session.summarizeBefore(plan, new AbortController().signal)
        return [before, await session.contextSize(plan)]
      },
      { plan, model: PRO },
    )
    expect(after!.beforePlan).toBeLessThan(before!.beforePlan - 1000)
    expect(dsh.model.received({ kind: 'summary' }).map(({ model }) => model)).toEqual([planner.model])
    expect(await inside(({ session }) => session.entries())).toEqual(logged)
    expect(await inside(({ session }, plan) => session.holds(plan.plan, plan), plan)).toBe(true)
    await source.approve()
    const { text, system } = await source.executed()
    expect([text.includes(SUMMARY), text.includes(PLAN), text.includes('finding 00001')]).toEqual([true, true, false])
    expect(system).toContain(planner.system.slice(0, 40))
  })

  test('that fails leaves the review waiting', async () => {
    await source.plan()
    dsh.model.on({ kind: 'summary' }, { error: { status: 400, message: 'no' } })
    await expect(
      inside(({ session }, plan) => session.summarizeBefore(plan, new AbortController().signal), await planEntry()),
    ).rejects.toThrow(/^summary-failed/)
    expect(await inside(async ({ session }) => (await session.review())!.approve())).toBe(true)
    await source.executed()
  })

  test.each(['approve', 'dismiss', 'stop'] as const)(
    'is over before the turn moves on, if the user meanwhile chooses %s',
    async choice => {
      await source.plan()
      const { reached, release } = dsh.model.hold({ kind: 'summary' })
      const outcome = inside(
        ({ session }, plan) =>
          session
            .summarizeBefore(plan, new AbortController().signal)
            .catch(error => [error.failure.code, session.entries().some(({ type }) => type === 'verdict')]),
        await planEntry(),
      )
      await reached
      await (choice === 'stop' ? source.call('cancel') : source[choice]())
      await until('the verdict', async () => (await entries('verdict'))[0])
      release()
      expect(await outcome).toEqual(['compaction-cancelled', true])
      await source.idle()
      // DSH refuses to load a log in which a turn ends inside a compaction.
      const types = source.log().map(({ type }) => type)
      expect(
        types
          .slice(types.indexOf('compaction/start'))
          .filter(type => /^(compaction|turn)\/end|^tool\/result/.test(type))[0],
      ).toBe('compaction/end')
    },
  )

  test('without a review runs in a turn that makes no request and keeps the queue', async () => {
    await source.plan()
    await source.send('Queued.')
    await source.call('cancel')
    await source.idle()
    const requests = source.requests().length
    await inside(
      ({ session }, plan) => session.inEmptyTurn(signal => session.summarizeBefore(plan, signal)),
      await planEntry(),
    )
    expect([source.requests().length, dsh.model.received({ kind: 'summary' }).length]).toEqual([requests, 1])
    expect(await inside(({ session }) => [session.running(), ...session.queued().map(({ text }) => text)])).toEqual([
      false,
      'Queued.',
    ])
  })

  test('is followed by a chance to remind the model, in the next request', async () => {
    await source.plan()
    await inside(
      async ({ dsh, session }, plan) => {
        dsh.afterCompaction(compacted => {
          if (compacted.id === session.id && !compacted.holds('Keep {{this}}.'))
            compacted.remind('Keep {{this}}.', 'Kept')
        })
        await session.summarizeBefore(plan, new AbortController().signal)
      },
      await planEntry(),
    )
    await source.approve()
    await source.executed()
    expect(
      source
        .requests()
        .slice(-2)
        .map(({ text }) => occurrences(text, 'Keep {{this}}.')),
    ).toEqual([1, 1])
  })
})

test('adds guidance to the prompt, and a command', async () => {
  await inside(({ dsh }) => {
    dsh.addGuidance(session =>
      session.inPlanMode() && session.hasTool('bash') && !session.hasTool('absent') ? 'Guidance 8472.' : '',
    )
    dsh.addCommand({
      name: 'echo',
      description: 'Echo',
      hint: 'text',
      run: async (session, input) => ({ ok: false, text: session.id + input }),
    })
  })
  await source.chat('Hello.')
  await source.plan({ steps: [] })
  expect(source.requests().map(({ system }) => system.includes('Guidance 8472.'))).toEqual([false, true])
  expect(await source.command('/echo 你好')).toEqual({ kind: 'error', text: `${source.id} 你好` })
})

test('after a crash keeps what was flushed or stored, starts nothing, and can leave plan mode', async () => {
  await source.plan()
  await inside(async ({ session, tables }) => {
    session.addCard('A card.')
    await Promise.all([session.flush(), tables.receipts.put('kept', { text: '计划' }), tables.receipts.put('gone', 1)])
    await tables.receipts.delete('gone')
  })
  const requests = source.requests().length
  await dsh.restart('SIGKILL')

  expect(await inside(({ tables }) => [...tables.receipts.entries()])).toEqual([['kept', { text: '计划' }]])
  expect(await entries('card')).toMatchObject([{ text: 'A card.' }])
  expect(
    await inside(async ({ session }) => [
      session.running(),
      (await session.review()) === undefined,
      session.inPlanMode(),
    ]),
  ).toEqual([false, true, true])
  expect(source.requests()).toHaveLength(requests)

  await inside(({ session }, text) => {
    session.setPlanMode(false)
    return session.send({ deliveryId: 'great-plan-late', text, images: [] })
  }, APPROVAL)
  expect((await source.executed()).planMode).toBe(false)
})
