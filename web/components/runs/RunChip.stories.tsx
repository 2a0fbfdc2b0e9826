import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { failedSince } from '../../../test/web/check-fixtures.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { RunChip } from './RunChip.tsx'

const meta = {
  component: RunChip,
  args: { run: runs.run(runs.running), onShowTab: fn() },
} satisfies Meta<typeof RunChip>

export default meta
type Story = StoryObj<typeof meta>

export const Phased: Story = {}
export const WithoutPhases: Story = { args: { run: runs.run(runs.done, { position: 0, count: 1 }) } }
export const CheckFailedSince: Story = { args: { run: failedSince } }
