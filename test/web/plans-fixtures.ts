import type { AttemptUsage, ListedRun, News, PlansPage, RunUsage } from '../../host/contract.ts'
import * as fixtures from './fixtures.ts'
import { cursor, folderAway, outage, ref, verdict } from './run-fixtures.ts'

export const listed = (planSeq: number, overrides?: Partial<ListedRun>) =>
  ({
    ref: { ...ref, planSeq },
    title: fixtures.title,
    sessionId: 'source',
    project: '/srv/uploader',
    state: 'running',
    reason: 'working',
    position: 1,
    count: 3,
    number: '2',
    total: '3',
    phased: true,
    causeNumber: null,
    trouble: null,
    verdict: null,
    needsUser: false,
    canResume: false,
    byUser: false,
    done: 1,
    inPlan: { done: 1, leftOut: 0, count: 3 },
    attempts: 2,
    activeAt: 1e12,
    startedAt: 1e12,
    worked: { ms: 252_000, since: null },
    tokens: { total: 184_200, complete: true },
    ...overrides,
  }) as ListedRun

export const blocked = listed(1, {
  title: 'Move the queue to Postgres',
  state: 'blocked',
  reason: 'reported',
  needsUser: true,
})
export const cutOff = listed(2, {
  title: '在设置页显示 <b>重试</b> 次数',
  project: 'C:\\work\\设置页\\',
  needsUser: true,
  state: 'failed',
  reason: 'interrupted',
  canResume: true,
  tokens: { total: 9100, complete: false },
})
export const running = listed(3)
export const finished = listed(4, {
  title: 'Rename the CLI’s flags',
  state: 'done',
  reason: null,
  phased: false,
  verdict: verdict(),
})
export const retrying = listed(5, outage)
export const checkFailedSince = listed(6, {
  state: 'done',
  reason: 'check-failed',
  cause: 1,
  causeNumber: '2',
  verdict: verdict({ failed: 1 }),
})
export const undoUnfinished = listed(7, {
  state: 'undoing',
  reason: 'writing',
  needsUser: true,
  trouble: { ...folderAway, retryAt: null },
})

export const page = (runs = [blocked, cutOff, running, finished]): PlansPage => ({
  runs,
  storage: null,
  cursor: { ...cursor, sessions: ['*'] },
})

export const news = (overrides?: Partial<News>): News => ({
  boot: cursor.boot,
  at: cursor.at,
  changes: {},
  since: 0,
  notable: [],
  ...overrides,
})

const flash = { provider: 'deepseek', model: 'flash', name: 'V4.1-Flash', input: 12_400, cached: 96_000, output: 3100 }
const pro = { provider: 'deepseek', model: 'pro', name: 'V4-Pro', input: 20_000, cached: 0, output: 900 }
const attempt = (position: number, overrides?: Partial<AttemptUsage>): AttemptUsage => ({
  position,
  models: [flash],
  unreported: 0,
  unseen: null,
  ...overrides,
})

export const usage: RunUsage = { attempts: [attempt(0), attempt(1), attempt(1, { models: [pro, flash] })], limit: null }
export const partlyCounted: RunUsage = {
  attempts: [attempt(0, { models: [], unseen: 'session' }), attempt(1, { unreported: 2, unseen: 'subagents' })],
  limit: null,
}
