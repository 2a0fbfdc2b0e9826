import type { Meta, StoryObj } from '@storybook/react-vite'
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
