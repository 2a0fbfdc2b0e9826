import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as plans from '../../../test/web/plans-fixtures.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { RunTokens } from './RunTokens.tsx'

const meta = {
  component: RunTokens,
  args: { run: runs.run(runs.running, {}, { usage: plans.usage }), onLimit: fn() },
} satisfies Meta<typeof RunTokens>

export default meta
type Story = StoryObj<typeof meta>

export const Counted: Story = {}
export const PartlyCounted: Story = { args: { run: runs.run(runs.running, {}, { usage: plans.partlyCounted }) } }
export const Limited: Story = {
  args: { run: runs.run(runs.waiting, {}, { automatic: 'on', usage: { ...plans.usage, limit: 300_000 } }) },
}
export const FinishedPastItsLimit: Story = {
  args: { run: { ...runs.finished, usage: { ...plans.usage, limit: 1000 } } },
}
