import type { Meta, StoryObj } from '@storybook/react-vite'
import { Notice } from './Notice.tsx'

const meta = {
  component: Notice,
  args: { children: 'Something worth knowing.' },
} satisfies Meta<typeof Notice>

export default meta
type Story = StoryObj<typeof meta>

export const Info: Story = {}
export const Warning: Story = { args: { tone: 'warning' } }
export const Failure: Story = { args: { tone: 'error' } }
