import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { ExportButtons } from './ExportButtons.tsx'

const meta = {
  component: ExportButtons,
  args: { subject: 'plan', title: fixtures.title, text: fixtures.plan },
} satisfies Meta<typeof ExportButtons>

export default meta
type Story = StoryObj<typeof meta>

export const Plan: Story = {}
export const Message: Story = { args: { subject: 'message' } }
