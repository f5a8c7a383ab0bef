- ansible.builtin.import_playbook: playbooks/facts.yml

- name: Join the workers
  hosts: kube_node
  vars_files: [tasks/vars.yml]
  tasks:
    - name: Install the kubelet
      ansible.builtin.raw: lab-machine {{ inventory_hostname }} install-kubelet
    - ansible.builtin.import_tasks: tasks/join-node.yml
