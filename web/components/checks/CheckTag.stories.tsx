import type { Meta, StoryObj } from '@storybook/react-vite'
import { CheckTag } from './CheckTag.tsx'

const meta = { component: CheckTag, args: { label: 'Check passed', tone: 'passed' } } satisfies Meta<typeof CheckTag>

export default meta
type Story = StoryObj<typeof meta>

export const Passed: Story = {}
export const InDoubt: Story = { args: { label: 'Tests changed', tone: 'doubt' } }
