import type { Meta, StoryObj } from '@storybook/react-vite'
import type { CheckResult } from '../../../host/contract.ts'
import { checked, checkFailed, failed, passed } from '../../../test/web/check-fixtures.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { CheckLine } from './CheckLine.tsx'

const meta = { component: CheckLine, args: { phase: checked(runs.done, passed) } } satisfies Meta<typeof CheckLine>

export default meta
type Story = StoryObj<typeof meta>

export const Passed: Story = {}
export const Failed: Story = { args: { phase: checkFailed } }
export const NotChecked: Story = { args: { phase: runs.done } }
export const Due: Story = { args: { phase: checked(runs.waiting, null) } }
export const Running: Story = { args: { phase: checked(runs.running, { ...passed, outcome: 'running', output: '' }) } }
export const TimedOut: Story = { args: { phase: checked(checkFailed, { ...failed, outcome: 'timeout', ms: 600_000 }) } }
export const Overridden: Story = { args: { phase: { ...checkFailed, state: 'done', reason: null, marked: true } } }
export const Mending: Story = { args: { phase: { ...checked(runs.running, failed), refusals: 1 } } }
export const Mended: Story = { args: { phase: { ...checked(runs.done, passed), refusals: 1 } } }
export const NoTests: Story = {
  args: { phase: checked(runs.done, { ...passed, output: '# tests 0', noTests: true }) },
}

const failedAt = (command: string, culprit: CheckResult['culprit']): Story => ({
  args: { phase: checked(checkFailed, { ...failed, command, culprit }) },
})
export const FailedCommand = failedAt('tsc\n---\nnpm test', { number: 2, count: 2, text: 'npm test' })
export const FailedLine = failedAt('cd web\nnpm test', { number: 1, count: 1, line: 2, text: 'npm test' })
export const FailedLineOfCommand = failedAt('tsc\n---\ncd web\nnpm test', {
  number: 2,
  count: 2,
  line: 2,
  text: 'npm test',
})
