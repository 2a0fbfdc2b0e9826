import type { Meta, StoryObj } from '@storybook/react-vite'
import { Part } from './Part.tsx'

const meta = {
  component: Part,
  args: { title: 'Result', children: 'Three files changed.' },
} satisfies Meta<typeof Part>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
