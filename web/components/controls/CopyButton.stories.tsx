import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { CopyButton } from './CopyButton.tsx'

const meta = {
  component: CopyButton,
  args: { label: 'Copy plan', text: fixtures.plan },
} satisfies Meta<typeof CopyButton>

export default meta
type Story = StoryObj<typeof meta>

export const Idle: Story = {}
