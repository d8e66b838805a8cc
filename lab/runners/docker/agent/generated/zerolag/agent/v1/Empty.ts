// Original file: lab/runners/docker/agent/agent.proto


export interface Empty {
}

export interface Empty__Output {
}
