import type { Meta, StoryObj } from '@storybook/react-vite'
import { failed, passed } from '../../../test/web/check-fixtures.ts'
import { CheckReport } from './CheckReport.tsx'

const meta = { component: CheckReport, args: { result: passed } } satisfies Meta<typeof CheckReport>

export default meta
type Story = StoryObj<typeof meta>

export const Passed: Story = {}
export const Failed: Story = { args: { result: failed } }
export const ChangedSince: Story = { args: { lapse: { label: 'Changed since the check', tone: 'doubt' } } }
