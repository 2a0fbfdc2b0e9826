import { expect, test } from 'vitest'
import { advance, CLOSED, reconnected } from '../../web/flow.ts'

const problem = { code: 'internal' }
const clean = { route: 'fresh', sessionId: 'target', warnings: [] }
const warned = { ...clean, warnings: [problem] }

const options = { state: 'open', sessionId: 'a', step: 'options' }
const fresh = { ...options, step: 'fresh' }
const warning = { state: 'warning', sessionId: 'a', started: warned }
const other = { ...fresh, sessionId: 'b' }
const failed = flow => ({ ...flow, problem })

const BEFORE = [CLOSED, { ...fresh, problem: { code: 'preview-changed' } }, warning, other]

// Each event concerns session a. Its row has the state that follows each of BEFORE.
test.each([
  [{ type: 'opened' }, [options, fresh, options, options]],
  [{ type: 'closed' }, [CLOSED, CLOSED, CLOSED, other]],
  [{ type: 'stepped', step: 'options' }, [options, options, options, options]],
  [{ type: 'stepped', step: 'fresh' }, [fresh, fresh, fresh, fresh]],
  [{ type: 'run-requested' }, [CLOSED, fresh, options, other]],
  [{ type: 'run-started', started: clean }, [CLOSED, CLOSED, CLOSED, other]],
  [{ type: 'run-started', started: warned }, [warning, warning, warning, warning]],
  [{ type: 'failed', problem }, [failed(options), failed(fresh), failed(options), failed(options)]],
  [{ type: 'failed', problem, quiet: true }, [CLOSED, failed(fresh), failed(options), other]],
])('%j', (event, after) => {
  expect(BEFORE.map(flow => advance(flow, 'a', event))).toEqual(after)
})

test('a connection that is back ends only the complaint about it', () => {
  expect([...BEFORE, { ...fresh, problem: { code: 'unreachable' } }].map(reconnected)).toEqual([...BEFORE, fresh])
})
