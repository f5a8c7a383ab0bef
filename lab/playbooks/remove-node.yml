- name: Confirm the removal
  hosts: '{{ node }}'
  tasks:
    - name: Insist on an answer, as Kubespray does
      ansible.builtin.assert:
        that: skip_confirmation | default(false) | bool

- ansible.builtin.import_playbook: playbooks/facts.yml
  when: reset_nodes | default(true) | bool

- name: Remove the host
  hosts: '{{ node }}'
  vars_files: [tasks/vars.yml]
  tasks:
    # Kubespray too ends green when it does not find the member.
    - name: Remove the member, if it is found
      when: "'etcd' in group_names"
      ansible.builtin.raw: >-
        test -e "$LAB/member-is-not-found" ||
        {{ etcdctl }} member remove "$({{ etcdctl }} member list | grep -F {{ peer_url }} | cut -d, -f1)"
      register: removed
      until: removed.rc == 0
      retries: 30
      delay: 1
    - name: Delete the Node
      ansible.builtin.raw: '{{ kubectl }} delete node {{ inventory_hostname }} --ignore-not-found'
    - name: Wipe the host
      when: reset_nodes | default(true) | bool
      ansible.builtin.raw: lab-machine {{ inventory_hostname }} wipe
