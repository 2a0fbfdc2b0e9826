/** The whole host half on the 0.2.x double. */
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, describe, expect, test } from 'vitest'
import { REVIEW_WAIT_MS } from '../../host/dsh/port.ts'
import * as plugin from '../../host/index.ts'
import { call, explore, MARKER, MARKER_FILE, PLAN, PLAN_TITLE, submitPlan, SUMMARY } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { type Double, type DoubleOptions, startDouble } from './double/index.ts'
import { message, textBlock } from './double/session.ts'

const MODEL = { provider: 'deepseek-official', model: 'deepseek-v4-pro', effort: 'max' }
const NOTE = 'Skip step 3, 谢谢.'
const ROUTES = [
  { route: 'in-place' },
  { route: 'compact', mode: 'summary' },
  { route: 'compact', mode: 'instant' },
  { route: 'fresh' },
]
const RELEASES: [string, DoubleOptions][] = [
  ['0.2.2 and later', {}],
  ['0.2.1', { early: true, alter: services => delete services.workingDirectory }],
]

/** Enough for either kind of compaction. */
const LONG_PLANNING = { steps: Array.from({ length: 8 }, (_, step) => explore(6000, `step${step}`)) }

let dsh: Double
afterEach(() => dsh.dispose())

async function planned(options?: DoubleOptions, loaded: object = plugin) {
  dsh = await startDouble(loaded, options)
  const source = await dsh.session()
  const review = await source.plan(LONG_PLANNING)
  return { source, review }
}

const firstMessage = (preview: any) => preview.parts.map((part: any) => part.text).join('\n\n')

describe.each(RELEASES)('on %s', (_name, release) => {
  test.each(ROUTES)('%o runs the plan once, on the chosen model, with the note', async (route) => {
    const { source, review } = await planned(release)
    const { sessionId, warnings } = await dsh.api.get('execute', { review, ...route, model: MODEL, note: NOTE })
    const first = await source.sibling(sessionId).executed()

    expect(first).toMatchObject({ model: MODEL.model, effort: MODEL.effort, planMode: false })
    expect([first.text.split(PLAN).length, first.text.split(NOTE).length]).toEqual([2, 2])
    expect(first.text.includes('step0 00001')).toBe(route.route === 'in-place')
    expect(first.text.includes(SUMMARY)).toBe(route.mode === 'summary')
    expect([source.marker(), warnings, dsh.api.questions(), sessionId === source.id]).toEqual([MARKER, [], [], route.route !== 'fresh'])

    const saved = dsh.ctx.get('agentDefaultModel')
    await saved.saves
    expect(saved.currentSelection().model).toBe('deepseek-flash')
    expect((await dsh.api.get('status', { sessionId: source.id })).plan.standing).toEqual({ state: 'executed', sessionId })
  })
})

test.each(ROUTES)('%o runs a plan after a dismissal and a crash', async (route) => {
  const { source, review } = await planned()
  await source.dismiss()
  await dsh.restart()
  expect((await dsh.api.get('status', { sessionId: source.id })).plan.standing).toEqual({ state: 'reopenable', turnRunning: false })
  const { sessionId } = await dsh.api.get('execute', { review, ...route })
  expect((await source.sibling(sessionId).executed()).planMode).toBe(false)
  expect(source.marker()).toBe(MARKER)
})

test.each(ROUTES)('%o runs once however it interleaves with the native Approve', async (route) => {
  dsh = await startDouble(plugin)
  const winners = new Set<string>()
  for (const ticks of [0, 1, 2, 3, 5, 8, 13, 21, Infinity]) {
    const source = await dsh.session()
    const review = await source.plan(LONG_PLANNING)
    const card = await source.question()
    const ours = dsh.api.ask('execute', { review, ...route, model: MODEL })
    if (ticks === Infinity) await ours
    else for (let tick = 0; tick < ticks; tick++) await new Promise(setImmediate)
    await dsh.api.respond(card, { selected: ['Approve'] })

    const reply = await ours
    winners.add(reply.ok ? 'ours' : reply.failure.code)
    const first = await source.sibling(reply.ok ? reply.value.sessionId : reply.failure.sessionId).executed()
    await source.idle()
    expect([source.marker(), first.model]).toEqual([MARKER, reply.ok ? MODEL.model : 'deepseek-flash'])
  }
  expect(winners).toEqual(new Set(['already-handled', 'ours']))
})

test.each(['dismiss', 'stop'])('a %s during the summary leaves a session that opens again', async (choice) => {
  const { source, review } = await planned()
  const { reached, release } = dsh.model.hold({ kind: 'summary' })
  const reply = dsh.api.ask('execute', { review, route: 'compact', mode: 'summary' })
  await reached
  await (choice === 'stop' ? source.call('cancel') : source.dismiss())
  expect((await reply).failure.code).toBe('review-closed')
  release()
  await source.idle()
  await dsh.restart()
  expect((await dsh.api.get('status', { sessionId: source.id })).plan.standing.state).toBe('reopenable')
})

test('a summary does not begin while a dismissal is on its way to the log', async () => {
  const { source, review } = await planned()
  const [listed, hooked] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
  const llm = dsh.ctx.get('llm')
  const { listModels } = llm
  const card = await source.question()
  llm.listModels = async () => {
    await dsh.api.respond(card)
    await listed.promise
    return listModels()
  }
  // As slow as a hook that runs a command.
  dsh.ctx.on('tools/post-execute', async (_call: unknown, _result: unknown, next: () => unknown) => {
    listed.resolve()
    await hooked.promise
    return next()
  })
  const { release } = dsh.model.hold({ kind: 'summary' })
  const reply = dsh.api.ask('execute', { review, route: 'compact', mode: 'summary', model: MODEL })
  await listed.promise
  await sleep(50)
  hooked.resolve()
  expect((await reply).failure.code).toBe('review-closed')
  release()
  await source.idle()
  await dsh.restart()
  expect((await dsh.api.get('status', { sessionId: source.id })).plan.standing.state).toBe('reopenable')
})

describe('a fresh session', () => {
  test('gets the previewed message, a title, the permission and a paused goal', async () => {
    const { source, review } = await planned()
    const options = { preset: 'minimal', permission: 'read-only' }
    const preview = await dsh.api.get('preview', { review, options })
    const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh', options, shown: preview.shown })
    const target = source.sibling(sessionId)

    expect((await target.executed()).messages.map(({ text }) => text)).toEqual([firstMessage(preview)])
    const { session } = dsh.agent(sessionId)
    expect([session.last('session/title').title, session.last('sandbox/mode').mode, session.last('goal/change').goal.phase])
      .toEqual([PLAN_TITLE, 'read-only', 'paused'])
    expect(dsh.ctx.get('agentPresets').leases).toBe(0)
  })

  test('gets Auto review with its reviewer or not at all', async () => {
    const names: string[] = []
    const { source, review } = await planned({
      alter(services) {
        names.push(...services.permissionPresets.names, 'auto')
        services.permissionPresets = { ...services.permissionPresets, names }
      },
    })
    const controller = dsh.ctx.get('sessionController')
    const { create } = controller
    controller.create = (request: object) => {
      controller.create = create
      names.pop()
      return create(request)
    }
    const reply = await dsh.api.ask('execute', { review, route: 'fresh', options: { permission: 'auto' } })
    expect([reply.failure, source.marker()]).toEqual([{ code: 'permission-unavailable', detail: 'auto', retryable: true }, ''])

    names.push('auto')
    const { sessionId } = await dsh.api.get('retry', { review })
    await source.sibling(sessionId).executed()
    expect(dsh.agent(sessionId).session.last('permission/preset')).toEqual({ preset: 'auto' })
  })

  test('is found under the id that DSH gives it', async () => {
    const { source, review } = await planned({
      alter({ sessionController }) {
        const { create } = sessionController
        sessionController.create = (request: object) => create({ ...request, sessionId: 'session-other' })
      },
    })
    expect((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).toBe('session-other')
    await source.sibling('session-other').executed()
  })

  test('works where the source has moved to, and is refused if that has vanished', async () => {
    const { source, review } = await planned()
    const cwd = join(source.workspace.path, 'worktree')
    dsh.agent(source.id).session.append('working-directory/change', { cwd })
    await dsh.api.get('estimate', { review })
    expect((await dsh.api.ask('execute', { review, route: 'fresh' })).failure.code).toBe('directory-missing')

    mkdirSync(cwd)
    await source.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).executed()
    expect([readFileSync(join(cwd, MARKER_FILE), 'utf8'), source.marker()]).toEqual([MARKER, ''])
  })

  test('keeps the project of a source that has moved out of it', async () => {
    const { source, review } = await planned()
    await dsh.ctx.get('workingDirectory').set(dsh.agent(source.id), dsh.home)
    const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh' })
    await source.sibling(sessionId).executed()
    const { session } = dsh.agent(sessionId)
    // The header bounds `workspace-write`: docs/upgrade-guide/v0.2.1-alpha.1/working-directory.
    expect([session.header.cwd, dsh.ctx.get('workingDirectory').get(session)]).toEqual([source.workspace.path, dsh.home])
    expect(dsh.ctx.get('workspaceRegistry').list()[0].sessionIds).toContain(sessionId)
  })

  test('keeps the project of a moved source that is in no workspace, and remembers choices for it', async () => {
    const { source, review } = await planned()
    dsh.ctx.get('workspaceRegistry').list = () => []
    await dsh.ctx.get('workingDirectory').set(dsh.agent(source.id), dsh.home)
    const { initial } = await dsh.api.get('dialog', { sessionId: source.id })
    const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh', remember: initial })
    await source.sibling(sessionId).executed()
    const { session } = dsh.agent(sessionId)
    expect([session.header.cwd, dsh.ctx.get('workingDirectory').get(session)]).toEqual([source.workspace.path, dsh.home])
    expect((await dsh.api.get('settings')).remembered).toEqual([{ directory: source.workspace.path, choices: initial }])
  })

  test('is told of attached files and late answers, and not of a question that timed out', async () => {
    dsh = await startDouble(plugin)
    const source = await dsh.session()
    const questions = [{ id: 'db', question: 'Which database?' }]
    const file = { type: 'file', name: '需求.pdf', mediaType: 'application/pdf', data: '' }
    await source.plan({ images: [file], steps: [call('ask_user_question', { questions, timeout: 1 })] })
    // As `answer` in packages/interaction/user-questions/src/index.ts sends it.
    const late = JSON.stringify({ questions, answers: [{ id: 'db', selected: [], custom: '用 SQLite' }] })
    dsh.agent(source.id).steer(message('user', [textBlock(late)], { kind: 'user-question-reply' }))
    dsh.model.queue({ sessionId: source.id }, submitPlan('# Second'))
    await source.answer(['Keep planning'])

    const text = firstMessage(await dsh.api.get('preview', { review: await source.review('# Second') }))
    expect(text).toMatch(/需求\.pdf", readable at \/files\/.*Which database\?.*用 SQLite/s)
    expect(text).not.toContain('pending')
  })
})

describe('the native card', () => {
  test('passes on a review that another plugin asks for, untouched', async () => {
    const { source } = await planned()
    await source.dismiss()
    const { signal } = new AbortController()
    const questions = [{ id: 'theirs', detail: PLAN, intent: { kind: 'plan-review', approve: 'Yes' } }]
    const request = { questions, agent: dsh.agent(source.id), signal }
    const answer = dsh.ctx.waterfall('user-questions/request', request, () => {})
    await source.answer(['Yes'])
    expect(await answer).toEqual({ answers: [{ id: 'theirs', selected: ['Yes'] }] })
    expect(request.signal).toBe(signal)
  })

  test('is not waited on for ever if another plugin holds its answer back', async () => {
    dsh = await startDouble(plugin)
    const held = Promise.withResolvers<void>()
    dsh.ctx.on('user-questions/request', (_request: unknown, next: () => Promise<unknown>) => next().finally(() => held.promise), { prepend: true })
    const source = await dsh.session()
    const review = await source.plan()
    await dsh.api.respond(await source.question(), { selected: ['Approve'] })
    const reply = await Promise.race([dsh.api.ask('execute', { review, route: 'fresh' }), sleep(2 * REVIEW_WAIT_MS, null, { ref: false })])
    held.resolve()
    expect(reply?.failure.code).toBe('turn-running')
    await source.executed()
    expect(source.marker()).toBe(MARKER)
  })

  test('still approves once the plugin is unloaded, which takes its route and commands with it', async () => {
    const { source } = await planned()
    await dsh.plugin.dispose()
    await expect(dsh.api.ask('settings')).rejects.toThrow('HTTP 404')
    expect(await source.command('/great-plan')).toBeUndefined()
    await source.approve()
    await source.executed()
    expect(source.marker()).toBe(MARKER)
  })

  test('can be answered by the plugin after it is switched off and on', async () => {
    const { source, review } = await planned()
    await dsh.plugin.dispose()
    await dsh.load()
    await dsh.api.get('execute', { review, route: 'in-place' })
    await source.executed()
    expect(source.marker()).toBe(MARKER)
  })

  test.each(['in-place', 'fresh'])('is left alone by %s if it was raised before the plugin loaded', async (route) => {
    const { source, review } = await planned({}, { apply() {} })
    await dsh.load(plugin)
    expect((await dsh.api.ask('execute', { review, route })).failure).toEqual({ code: 'review-out-of-reach' })
    await source.dismiss()
    const { sessionId } = await dsh.api.get('execute', { review, route })
    await source.sibling(sessionId).executed()
    expect(source.marker()).toBe(MARKER)
  })
})

test('the route refuses what is not a request in DSH\'s envelope', async () => {
  dsh = await startDouble(plugin)
  const status = async (path: string, type: string, body: string) => {
    const request = new Request(`http://127.0.0.1/api/great-plan/${path}`, { method: 'POST', headers: { 'content-type': type }, body })
    return (await dsh.ctx.get('connection').dispatch(request)).status
  }
  const valid = JSON.stringify({ type: 'client-request', rpcId: '1', method: 'great-plan/settings', payload: {} })
  expect(await Promise.all([
    status('settings', 'Application/JSON; charset=utf-8', valid),
    status('settings', 'text/plain', valid),
    status('settings', 'application/json', '{'),
    status('settings', 'application/json', '{"payload":{}}'),
    status('absent', 'application/json', valid),
  ])).toEqual([200, 415, 400, 400, 404])
  expect((await dsh.api.ask('status', { sessionId: 7 })).failure.code).toBe('bad-request')
})

test('Settings names the line and finds nothing unavailable', async () => {
  dsh = await startDouble(plugin)
  expect((await dsh.api.get('settings')).host).toMatchObject({ line: 'v02', unavailable: [] })
})

describe('on a host that no adapter fits', () => {
  const broken = () => { throw new Error('the table is gone') }

  test.each<[string, DoubleOptions['alter']]>([
    ['apiProxy / sessionController', services => delete services.sessionController],
    ['sessionController.create', services => delete services.sessionController.create],
    ['storageDomain.open', services => delete services.storageDomain],
    ['the table is gone', (services) => { services.storageDomain = { open: async () => ({ table: () => ({ get: broken, entries: broken }), close() {} }) } }],
  ])('the plugin refuses, says "%s", and leaves the native card working', async (missing, alter) => {
    const { source, review } = await planned({ alter })
    const { host } = await dsh.api.get('settings')
    expect(host.line).toBe('unknown')
    expect(host.unavailable).toEqual(expect.arrayContaining([{ feature: 'review', missing }, { feature: 'fresh', missing }]))
    expect((await dsh.api.ask('execute', { review, route: 'fresh' })).failure).toEqual({ code: 'unsupported-host', detail: missing })
    await source.approve()
    await source.executed()
    expect(source.marker()).toBe(MARKER)
  })

  test('the plugin does not touch a session in an older format', async () => {
    const { source, review } = await planned({ format: 3 })
    expect((await dsh.api.ask('execute', { review, route: 'compact', mode: 'instant' })).failure)
      .toEqual({ code: 'unsupported-host', detail: 'session format 4' })
    await source.approve()
    await source.executed()
  })

  test('the plugin starts once the missing service comes', async () => {
    let late: unknown
    dsh = await startDouble(plugin, {
      alter(services) {
        late = services.storageDomain
        delete services.storageDomain
      },
    })
    expect((await dsh.api.get('settings')).host.line).toBe('unknown')
    dsh.ctx.provide('storageDomain', late)
    await until('the line to start', async () => (await dsh.api.get('settings')).host.line === 'v02')
  })
})

test.each([
  ['goals', 'goal'],
  ['tokenMeter', 'estimates'],
  ['permissionPresets', 'permissions'],
])('without %s, Settings lists the feature and a plan still runs fresh', async (service, feature) => {
  const { source, review } = await planned({ alter: services => delete services[service] })
  expect((await dsh.api.get('settings')).host.unavailable).toContainEqual({ feature, missing: service })
  await source.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).executed()
  expect(source.marker()).toBe(MARKER)
})

test('a prompt that cannot be measured costs the estimate, not the fresh route', async () => {
  const { source, review } = await planned({ alter: services => delete services.agentPresets.acquireScope })
  const { shown, contextTokens } = await dsh.api.get('preview', { review })
  expect(contextTokens).toBeNull()
  await source.sibling((await dsh.api.get('execute', { review, route: 'fresh', shown })).sessionId).executed()
})
