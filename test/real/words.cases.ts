// The executor gets the user's words, all of them and only them.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { occurrences } from '../dsh/outcome.ts'
import { APPROVAL, call, explore, PLAN } from '../dsh/script.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh()
const NOTE = 'Skip step two.'
const PIXEL = {
  mediaType: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
}

async function executing(route, { dismissed = false } = {}) {
  const { session, review } = await planned(dsh)
  if (dismissed) await session.dismiss()
  const executor = session.sibling((await dsh.api.get('execute', { review, route, note: NOTE })).sessionId)
  await executor.executed()
  return executor
}

async function requestAfterCompacting(session) {
  await session.chat('Something too long to be repeated. '.repeat(LIMITS.repeatedChars / 32))
  // A new branch's log reaches the disk with its parent's finished turns, which `chat` may take for its own.
  await session.idle()
  expect((await session.command('/compact')).kind).toBe('success')
  await session.chat('Go on.')
  return session.requests().at(-1).text
}

test.each([
  ['a first message', 'fresh', false, []],
  ['a note', 'in-place', false, ['Plan the marker.']],
  ['a late approval', 'in-place', true, ['Plan the marker.']],
])('%s of ours is not among what the user said before the next plan', async (_name, route, dismissed, earlier) => {
  const executor = await executing(route, { dismissed })
  const review = await executor.plan({ request: 'Now logging.', plan: '# Logging' })
  const preview = await dsh.api.get('preview', { review })
  expect(preview.earlier.map(({ text }) => text)).toEqual(earlier)
  const message = preview.parts.map(({ text }) => text).join('\n')
  expect([occurrences(message, APPROVAL), occurrences(message, NOTE)]).toEqual([1, 0])
})

test.each(['in-place', 'fresh'])('%s: the note is put back after a summary that quotes only the plan', async route => {
  const executor = await executing(route)
  dsh.model.on({ kind: 'summary' }, { text: `So far:\n${PLAN}` })
  const text = await requestAfterCompacting(executor)
  expect([occurrences(text, PLAN), occurrences(text, NOTE)]).toEqual([1, 1])
  expect(text).toContain('Later messages from the user win')
})

test.each(['in-place', 'fresh'])('%s: a branch keeps the plan and the note through compaction', async route => {
  const executor = await executing(route)
  const branch = executor.sibling((await executor.call('fork')).sessionId)
  const text = await requestAfterCompacting(branch)
  expect([occurrences(text, PLAN), occurrences(text, NOTE)]).toEqual([1, 1])
})

test.each(['in-place', 'fresh'])('%s: a later correction comes back after the plan, each time', async route => {
  const executor = await executing(route)
  // With no to-do open, the plan would be unpinned after five turns.
  dsh.model.queue({ sessionId: executor.id }, call('todo_write', { todos: [{ content: 'Marker', status: 'pending' }] }))
  await executor.chat('LEAVE-STEP-ONE-OUT')
  for (const _round of [1, 2]) {
    const text = await requestAfterCompacting(executor)
    expect([occurrences(text, PLAN), occurrences(text, 'LEAVE-STEP-ONE-OUT')]).toEqual([1, 1])
    expect(text.indexOf('LEAVE-STEP-ONE-OUT')).toBeGreaterThan(text.indexOf(PLAN))
    expect(text).not.toContain('Something too long')
  }
})

test('a plan whose to-dos are all done is no longer put back', async () => {
  const executor = await executing('fresh')
  dsh.model.queue(
    { sessionId: executor.id },
    call('todo_write', { todos: [{ content: 'Marker', status: 'completed' }] }),
  )
  await executor.chat('Tick it off.')
  expect(await requestAfterCompacting(executor)).not.toContain(NOTE)
  expect((await dsh.api.get('status', { sessionId: executor.id })).keepingPlan).toBe(false)
})

test('a resumed goal has the plan and the note, behind a plain sentence for the banner', async () => {
  dsh.model.queue({ planMode: false }, { text: 'A question first.' })
  const executor = await executing('fresh')
  const { objective } = executor.events('goal/change').at(-1).data.goal
  expect(objective).toMatch(/^Record the marker — [^#\n]{150}/)
  const round = dsh.model.hold({ sessionId: executor.id })
  await executor.command('/goal resume')
  const prompt = (await round.reached).messages.findLast(({ text }) => text.includes('<goal_round>')).text
  await executor.call('cancel')
  round.release()
  expect(prompt).toContain(NOTE)
  expect(prompt).toContain(JSON.stringify(PLAN).slice(1, -1))
})

test('images stay behind with the instructions that they came with', async () => {
  await dsh.api.get('settings.update', { includeInstructions: false })
  const session = await dsh.session()
  await session.useModel('acme', 'acme-vision')
  const review = await session.plan({ images: [PIXEL] })
  expect((await dsh.api.get('preview', { review, options: { includeInstructions: true } })).images).toHaveLength(1)
  const first = await session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).executed()
  expect(first.messages.flatMap(({ images }) => images)).toEqual([])
})

test('a fresh executor is told the skills that the planner loaded, unless that is switched off', async () => {
  const workspace = await dsh.workspace()
  const folder = join(workspace.path, '.dsh/skills/house-style')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'SKILL.md'), '---\nname: house-style\ndescription: How we write.\n---\nBe brief.\n')
  const steps = [call('skill', { name: 'house-style' }), call('skill', { name: 'no-such-skill' }), explore()]
  const { session, review } = await planned(dsh, { steps }, { workspace })
  const without = await dsh.api.get('preview', { review, options: { includeSkills: false } })
  expect([without.skills, without.parts.some(({ kind }) => kind === 'skills')]).toEqual([['house-style'], false])
  const first = await session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).executed()
  expect(first.text).toContain('The planner worked with these skills: "house-style".')
})
